import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { adapters } from '@ralphd/agents';
import { scratchFolder, seededDice } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { readLines } from './lines.ts';
import { withLog } from './log-file.ts';

const saying = {
  claude: (text) => JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text }] } }),
  codex: (text) => JSON.stringify({ type: 'item.completed', item: { type: 'agent_message', text } }),
  gemini: (content) => JSON.stringify({ type: 'message', role: 'assistant', content }),
  command: (text) => text,
};
const words = ['Plain.', '日本語', '🎉'.repeat(30), 'é\nà', '<promise>COMPLETE</promise>'];
const strays = ['', 'Warning: 🎉', '{"type":"from_the_future"}', '{"type":"assis'];

/** What a reader is told, with each entry on a line of its own unless it continues the last. */
const told = (entries) => entries.map((it) => (it.continues ? it.text : `\n${JSON.stringify(it)}`)).join('');

test.each(Object.keys(saying))('any split of the bytes tells the parser of %s the same', async (agent) => {
  const folder = scratchFolder();
  for (let seed = 0; seed < 15; seed++) {
    const dice = seededDice(`${agent} ${seed}`);
    const line = () =>
      (dice.below(4) ? saying[agent](dice.pick(words)) : dice.pick(strays)) + dice.pick(['\n', '\r\n']);
    const text = Array.from({ length: 6 }, line).join('') + saying[agent]('The end 🎉');
    const [bytes, path] = [Buffer.from(text), join(folder, `${seed}.log`)];
    const [whole, split] = [adapters[agent].createParser(), adapters[agent].createParser()];
    const entries = [];
    appendFileSync(path, '');

    await withLog(path, async (log) => {
      for (let written = 0, position = 0; position < bytes.length; ) {
        const piece = bytes.subarray(written, written + 1 + dice.below(40));
        appendFileSync(path, piece);
        written += piece.length;
        const lines = await readLines(log, position, 1 + dice.below(200), written === bytes.length);
        if (!lines) continue;
        entries.push(...split.read(lines.bytes.toString()));
        position = lines.end;
      }
    });

    expect(told(entries), `seed ${seed}`).toBe(told(whole.read(text)));
    expect(split.state).toEqual(whole.state);
    expect(split.state.finalText).toContain('The end 🎉');
  }
});
