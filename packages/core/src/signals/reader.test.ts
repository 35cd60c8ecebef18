import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createSignalReader } from './index.ts';

const done = '<promise>COMPLETE</promise>';
const fence = '```';
const prompt = `Make the tests pass, one piece at a time, and keep the changelog up to date as you go along.
If you are stuck, write <promise>BLOCKED:why</promise> or, with no reason, <promise>BLOCKED</promise>.
Which piece matters most?
End a finished job with this line.
${done}`;

function read(messages, taskId = null) {
  const reader = createSignalReader(prompt);
  for (const message of [messages].flat()) reader.add(message, false);
  return reader.finish([messages].flat().at(-1), taskId);
}

const status = (exit) => `---RALPH_STATUS---\nSTATUS: COMPLETE\nEXIT_SIGNAL: ${exit}\n---END_RALPH_STATUS---`;

describe('a claim', () => {
  it.each([
    done,
    `Done. ${done}`,
    `Done.\n\n**${done}**`,
    `All tests pass with no failures ${done}`,
    `I did not touch the docs\n${done}\n`,
    `Everything is green, so I will now print:\n${done}`,
    'Finished.\r\n\r\n  <Promise> complete </PROMISE>  \r\n',
    `\u001b[32m${done}\u001b[0m`,
    `${fence}sh\nnpm test\n${fence}\nSee \`a<b\`.\n${done}`,
    `${done}\n<enhancement_proposal>Cache the index</enhancement_proposal>`,
    `${prompt}\n${done}`,
    `Finished.\n${status(true)}`,
  ])('counts where it closes the final message: %j', (message) => {
    expect(read(message)).toMatchObject({ claim: true, nearMiss: false });
  });

  it.each([
    `I will print ${done} later`,
    `I am not going to say **${done}**`,
    `Once the tests pass I will print ${done}`,
    `When that is done I'll write:\n\n${done}`,
    `I am not going to say ${done}`,
    `I can't honestly output\n${done}`,
    `The prompt says "${done}"`,
    `The marker is "${done}`,
    `\`${done}\``,
    `${fence}\n${done}\n${fence}`,
    `~~~\n${done}`,
    `\`${fence}\n${fence}\n${done}`,
    `> ${done}`,
    `${done}\nNext I will add the tests.`,
    `${status(true)}\nThat is the format.`,
  ])('is a near miss where it is only mentioned: %j', (message) => {
    expect(read(message)).toMatchObject({ claim: false, nearMiss: true });
  });

  it('is a near miss in an earlier message', () => {
    expect(read([done, 'One more thing to do.'])).toMatchObject({ claim: false, nearMiss: true });
  });

  it('counts where only the end of a long message was kept, cut inside a code fence', () => {
    const end = `b();\n${fence}\nFinished.\n${done}`;
    const reader = createSignalReader(prompt);
    reader.add(`${fence}js\na();\n${end}`, false);
    expect(reader.finish(end, null)).toMatchObject({ claim: true, summary: 'Finished.' });
  });

  it('is never guessed from prose', () => {
    expect(read('All done, the task is complete.')).toMatchObject({ claim: false, nearMiss: false });
    expect(read(status(false))).toMatchObject({ claim: false, nearMiss: false });
  });

  it.each([
    ['TASK-7', '7', true],
    ['7', 'task-7', true],
    ['us-001', 'US-001', true],
    ['TASK-17', '7', false],
    ['TASK-7', null, false],
  ])('of %s in task %s counts: %s', (id, taskId, claim) => {
    expect(read(`<promise>${id}: done</promise>`, taskId)).toMatchObject({ claim, nearMiss: !claim });
  });
});

describe('an echo of the prompt', () => {
  it('says nothing', () => {
    const nothing = { claim: false, nearMiss: false, ask: null, trailingQuestion: null, proposals: [], summary: '' };
    expect(read(`${prompt}\n`)).toEqual(nothing);
  });

  it('claims nothing when it is partial and indented', () => {
    expect(read(prompt.slice(20).replaceAll('\n', '\n  '))).toMatchObject({ claim: false, ask: null });
  });

  it('raises no judgment from a copied placeholder', () => {
    expect(read('Hm.\n<promise>BLOCKED:why</promise>').ask).toBeNull();
    expect(read('Hm.\n<promise>BLOCKED</promise>').ask).toMatchObject({ blocked: true });
  });
});

describe('a judgment', () => {
  const asked = { blocked: false, question: 'Which?', context: 'Both fit.', options: ['A', 'B'], recommendation: 'A' };

  it.each([
    '{"question":"Which?","context":"Both fit.","options":["A","B"],"recommendation":"A"}',
    `\n${fence}json\n{"Question":"Which?","context":"Both fit.","options":[{"label":"A"},"B"],"recommendation":"A"}\n${fence}\n`,
    '<question>Which?</question><context>Both fit.</context><options><option id="1">A</option>\n<option>B</option></options><recommendation>A</recommendation>',
    'Which?\n<context>Both fit.</context><options>\n- A\n- B\n</options><recommendation>A</recommendation>',
  ])('is read from %j', (body) => {
    expect(read(`<judgment_needed>${body}</judgment_needed>`).ask).toEqual(asked);
  });

  it('keeps plain text whole, after a mention of the tag', () => {
    const message = 'This needs a <judgment_needed> tag.\n<judgment_needed>Is a < b?\nIt matters.</judgment_needed>';
    expect(read(message).ask).toMatchObject({ question: 'Is a < b?\nIt matters.', options: [] });
  });

  it('takes its options from "(A vs B)"', () => {
    const { ask } = read('<promise>DECIDE:Which store? (SQLite (embedded) vs. Postgres)</promise>');
    expect(ask.options).toEqual(['SQLite (embedded)', 'Postgres']);
  });

  it('counts in any message, and loses no earlier question', () => {
    const { ask } = read([
      '<promise>DECIDE:Tabs?</promise>',
      "I can't go on: <promise>blocked: no key</promise>",
      'Bye.',
    ]);
    expect(ask).toMatchObject({ blocked: true, question: 'no key', context: 'Also asked: Tabs?' });
  });

  it.each(['Use `$`.', `${fence}\n$\n${fence}`, '> $', 'If it fails I will print $.', 'It has "$" in it.'])(
    'is not raised by %j',
    (form) => {
      expect(read(form.replace('$', '<promise>BLOCKED:no key</promise>')).ask).toBeNull();
    },
  );
});

describe('a proposal', () => {
  const propose = (body) => `<enhancement_proposal>${body}</enhancement_proposal>\n`;

  it('is read from JSON, elements or text, once each', () => {
    const message = [
      '{"title":"Cache","category":"Speed","description":"It is slow."}',
      '<title>Retry</title><description>It is flaky.</description>',
      'Split it\nIt is long.',
      'Split it\nIt is long.',
    ].map(propose);
    expect(read(message.join('')).proposals).toEqual([
      { title: 'Cache', category: 'speed', description: 'It is slow.' },
      { title: 'Retry', category: 'general', description: 'It is flaky.' },
      { title: 'Split it', category: 'general', description: 'Split it\nIt is long.' },
    ]);
  });

  it('is bounded in size and number', () => {
    const { proposals } = read(Array.from({ length: 50 }, (_, n) => propose(`${n} ${'x'.repeat(20_000)}`)));
    expect(proposals).toHaveLength(20);
    expect([proposals[0].title.length, proposals[0].description.length]).toEqual([200, 8_000]);
  });
});

it('passes on a closing question that came with no signal', () => {
  expect(read('I looked around.\n\nWhich database?').trailingQuestion).toBe('Which database?');
  expect(read('Hm.\n\n**Which one?**\n\n1. SQLite\n2. Postgres').trailingQuestion).toMatch(/^\*\*Which.*Postgres$/s);
  expect(read('Why did it fail?\n\nA typo, now fixed.').trailingQuestion).toBeNull();
  expect(read(`Anything else?\n${done}`).trailingQuestion).toBeNull();
});

it('sums up with the final message, less its signals', () => {
  expect(read(['Reading.', `Added the parser.\n\n${done}`]).summary).toBe('Added the parser.');
  expect(read('word '.repeat(1_000)).summary).toHaveLength(1_500);
});

it('gives the same result however the text is split', () => {
  const piece = fc.oneof(
    fc.constantFrom(done, '\n', '`', `\n${fence}\n`, '\n~~~\n', '\n> ', '<promise>', 'I will say ', prompt),
    fc.nat(99).map((n) => `<promise>DECIDE:${n}?</promise>`),
    fc.nat(40_000).map((n) => `<enhancement_proposal>${n}\n${'p'.repeat(n)}</enhancement_proposal>`),
    fc.nat(8_000).map((n) => 'some words\n'.repeat(n)),
  );
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 70_000 })));
  const property = fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), sizes, (pieces, lengths) => {
    const message = pieces.join('');
    const reader = createSignalReader(prompt);
    for (let at = 0, turn = 0; at < message.length; turn++) {
      const length = lengths[turn % (lengths.length + 1)] ?? 997;
      reader.add(message.slice(at, at + length), at > 0);
      at += length;
    }
    // With a final message of its own, all that is found comes from the stream.
    reader.add('Bye.', false);
    expect(reader.finish('Bye.', null)).toEqual(read([message, 'Bye.']));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it('finds a signal in the middle of a flood that is too long to keep', () => {
  const reader = createSignalReader(prompt);
  const megabyte = 'x'.repeat(2 ** 20);
  // Together these are longer than a string can be.
  for (let count = 0; count < 600; count++)
    reader.add(count === 300 ? '\n<promise>DECIDE:Go on?</promise>' : megabyte, true);
  expect(reader.finish('x', null).ask.question).toBe('Go on?');
});

describe('the summary', () => {
  it('leaves out an answer in JSON', () => {
    expect(read('It holds.\n\n<verdict>{"approved": true}</verdict>').summary).toBe('It holds.');
  });

  it('of a message that has lost its start is its last paragraphs', () => {
    const message = `${'compiling '.repeat(2000)}\n\nAdded the toggle.`;
    const reader = createSignalReader(prompt);
    reader.add(message, false);
    expect(reader.finish(message.slice(-5003), null).summary).toBe('Added the toggle.');
  });
});

it("doesn't repeat a one-line proposal as its description", () => {
  const [proposal] = read('<enhancement_proposal>Cache the index</enhancement_proposal>').proposals;
  expect(proposal).toMatchObject({ title: 'Cache the index', description: '' });
});
