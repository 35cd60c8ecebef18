import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TranscriptEntry } from '@ralphd/contracts';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { now, parse, recording } from '../fixtures/parse.ts';
import { adapters } from '../index.ts';

const recordings = readdirSync(join(import.meta.dirname, '../fixtures')).filter((name) => name.endsWith('.jsonl'));

function recordedLines(agent) {
  return recordings
    .filter((name) => name.startsWith(agent))
    .flatMap((name) => recording(name.replace('.jsonl', '')).trim().split('\n'));
}

/** Joins the pieces of text, as a reader of the transcript does. */
function joined(entries) {
  const whole = [];
  for (const entry of entries) {
    if (entry.continues && whole.at(-1)?.type === 'text') whole.at(-1).text += entry.text;
    else whole.push({ ...entry });
  }
  return whole;
}

test.each(Object.keys(adapters))('any grouping of the same lines tells %s the same', (agent) => {
  const line = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom('', ...recordedLines(agent)) },
    fc.string({ unit: 'grapheme' }),
    fc.json(),
    fc.nat(20_000).map((length) => '🎉'.repeat(length)),
  );
  const property = fc.property(fc.array(fc.array(line, { minLength: 1 })), (groups) => {
    const texts = groups.map((lines) => `${lines.join('\n')}\n`);
    const parser = adapters[agent].createParser();
    const entries = texts.flatMap((text) => parser.read(text));
    const whole = parse(agent, texts.join(''));
    expect(joined(entries)).toEqual(joined(whole.entries));
    expect(parser.state).toEqual(whole.state);
    expect(parser.failure({ exitCode: 0, stderr: '', now })).toEqual(whole.failure);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

describe.each(['claude', 'codex', 'gemini'])('%s', (agent) => {
  test('keeps stray lines and unknown events as text, and reads on', () => {
    const stray = ['Warning: 🎉', '{"type":"from_the_future"}', '{"type":"assistant","mess', 'null'];
    const { entries, state, failure } = parse(agent, `\uFEFF${stray.join('\r\n')}\r\n${recording(`${agent}-tools`)}`);
    expect(entries.filter((entry) => entry.type === 'raw').map((entry) => entry.text.trim())).toEqual(stray);
    expect([failure, state.finalText]).toEqual([null, 'Wrote hello.txt. <promise>COMPLETE</promise>']);
  });

  test('gives well-formed entries whatever the type of a field', () => {
    const property = fc.property(
      fc.constantFrom(...recordedLines(agent)),
      fc.nat(),
      fc.jsonValue(),
      (line, pick, value) => {
        const keys = line.match(/(?<=")\w+(?=":)/g);
        const event = JSON.parse(line, (key, old) => (key === keys[pick % keys.length] ? value : old));
        const { entries, state } = parse(agent, [event]);
        expect(TranscriptEntry.array().safeParse(entries).error).toBeUndefined();
        expect(Object.values(state.tokens).every(Number.isFinite)).toBe(true);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

test('a flood is capped, keeps its end, and is never cut inside a character', () => {
  const flood = `x${'🎉'.repeat(1_000_000)}<promise>COMPLETE</promise>`;
  const { entries } = parse('claude', [
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: '1', content: flood }] } },
    { type: 'assistant', message: { content: [{ type: 'text', text: flood }] } },
  ]);
  const plain = parse('command', flood);
  for (const [text, limit] of [
    [entries[0].output, 2 ** 16],
    [entries[1].text, 2 ** 20],
    [parse('codex', flood).entries[0].text, 2 ** 16],
    [plain.state.finalText, 2 ** 16],
  ]) {
    expect([text.length <= limit, text.isWellFormed(), text.endsWith('</promise>')]).toEqual([true, true, true]);
  }
  expect(plain.entries.every((entry) => entry.text.isWellFormed())).toBe(true);
  expect(plain.entries.map((entry) => entry.text).join('') === flood).toBe(true);
});

describe('Claude', () => {
  const said = (text, more = {}) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] }, ...more });
  const result = { type: 'result', result: 'Done.' };

  test.each([[[result]], [[said('Done.'), result]]])('needs only the bare minimum of events', (events) => {
    expect(parse('claude', events)).toMatchObject({
      entries: [{ type: 'text', text: 'Done.' }],
      state: { finalText: 'Done.', finished: true, costUsd: null },
      failure: null,
    });
  });

  test('shows its last message once, though the result is on a page of its own', () => {
    const pages = recording('claude-tools').trim().split('\n');
    const entries = pages.flatMap((page) => parse('claude', page).entries);
    expect(entries.filter(({ type, text }) => type === 'text' && text.startsWith('Wrote hello.txt'))).toHaveLength(1);
  });

  test('counts each message once when it is killed before its result', () => {
    const beforeResult = recording('claude-tools').trim().replace(/\n.*$/, '');
    expect(parse('claude', beforeResult).state.tokens).toEqual({
      input: 4000,
      cacheRead: 800,
      cacheWrite: 0,
      output: 4,
    });
  });

  test("takes the earlier runs out of a resumed session's cost", () => {
    const parser = adapters.claude.createParser({
      tokens: { input: 9, output: 9, cacheRead: 0, cacheWrite: 0 },
      costUsd: 2,
    });
    parser.read(
      JSON.stringify({
        ...result,
        total_cost_usd: 3,
        usage: { input_tokens: 5 },
        modelUsage: { m: { inputTokens: 14 } },
      }),
    );
    expect(parser.state).toMatchObject({ costUsd: 1, tokens: { input: 5 } });
  });

  test("doesn't take a subagent's words for its own", () => {
    const { entries, state } = parse('claude', [said('<promise>COMPLETE</promise>', { parent_tool_use_id: '1' })]);
    expect([entries[0].type, state.finalText]).toEqual(['notice', '']);
  });

  test('rebuilds the todo list from the task tools', () => {
    const lists = parse('claude', recording('claude-tools')).entries.filter((entry) => entry.type === 'todos');
    expect(lists.map((list) => list.todos)).toEqual(
      ['pending', 'completed'].map((status) => [{ text: 'Write hello.txt', status }]),
    );
  });

  test('names a denied command, and the session still succeeds', () => {
    const { state, failure } = parse('claude', recording('claude-no-approval-flag'));
    expect([failure, state.denials]).toEqual([null, ['echo hello > hello.txt && cat hello.txt']]);
  });
});

test('Codex shows edits, failing commands and MCP calls as tools', () => {
  const { entries } = parse('codex', recording('codex-edit-and-failing-command') + recording('codex-mcp'));
  expect(entries.filter((entry) => entry.type.startsWith('tool'))).toMatchObject([
    { tool: 'edit', subject: '/project/hello.txt' },
    { ok: true },
    { tool: 'shell', subject: 'echo oops >&2; exit 3' },
    { ok: false, output: 'oops\n' },
    { tool: 'other', name: 'mcp__demo__ping' },
    { ok: true, output: 'pong' },
  ]);
});

test("Gemini's echo of the prompt is not in the transcript", () => {
  expect(recording('gemini-tools')).toContain('PROMPT_MARKER');
  expect(JSON.stringify(parse('gemini', recording('gemini-tools')))).not.toContain('PROMPT_MARKER');
});
