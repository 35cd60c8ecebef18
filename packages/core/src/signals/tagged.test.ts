import { expect, it } from 'vitest';
import { z } from 'zod';
import { readTagged, readVerdict } from './index.ts';

const verdict = (approved, ...met) => {
  const criteria = met.map((one, index) => ({ criterion: `C${index}`, met: one, reason: 'Seen.' }));
  return `<verdict>${JSON.stringify({ approved, reason: 'Read it.', criteria })}</verdict>`;
};

it('approves only what the reviewer approves with every criterion met', () => {
  const criteria = ['C0', 'C1'];
  expect(readVerdict(verdict(true, true, true), criteria)).toMatchObject({ approved: true, reason: 'Read it.' });
  expect(readVerdict(verdict(false, true, true), criteria)).toMatchObject({ approved: false });
  expect(readVerdict(verdict(true, true, false), criteria)).toMatchObject({
    approved: false,
    reason: 'Not met: C1 Seen.',
  });
  expect(readVerdict(verdict(true, true), criteria)).toMatchObject({ approved: false });
  expect(readVerdict('<verdict>{"approved":true}</verdict>', [])).toEqual({ approved: true, reason: '', criteria: [] });
});

it.each([
  'Looks good, approved!',
  "You've hit your limit",
  '<verdict>approved</verdict>',
  '<verdict>{"approved":"true"}</verdict>',
  `\`\`\`\n${verdict(true)}\n\`\`\``,
  `${verdict(true)} On second thought: <verdict>no</verdict>`,
])('finds no verdict in %j', (text) => {
  expect(readVerdict(text, [])).toBeNull();
});

const Decision = z.object({ action: z.enum(['continue', 'finish']) });

it('reads the last tag, through a code fence inside it', () => {
  const text = '<decision>{"action":"continue"}</decision>\n<decision>\n```json\n{"action":"finish"}\n```\n</decision>';
  expect(readTagged(text, 'decision', Decision)).toEqual({ value: { action: 'finish' } });
});

it.each([
  ['Finish.', /no <decision>/],
  ['<decision>{action}</decision>', /valid JSON/],
  ['<decision>{"action":"stop"}</decision>', /"continue"\|"finish".*action/s],
])('says what to repair in %j', (text, fault) => {
  expect(readTagged(text, 'decision', Decision).fault).toMatch(fault);
});
