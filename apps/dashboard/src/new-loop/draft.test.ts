import { execFileSync } from 'node:child_process';
import { LoopRequest, Settings } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { type Draft, toCommand, toRequest } from './draft.ts';

const values = {
  tasks: 'TODO.md',
  parallel: '2',
  model: ' ',
  checks: 'npm test\n\nmake lint',
  'sprint.roles': 'engineer, reviewer',
  'sprint.director': 'yes',
};
const draft: Draft = { path: '/', way: 'sprint', text: 'Left over', values };

test('a request holds only what its way uses, as settings that the daemon accepts', () => {
  const request = LoopRequest.parse(toRequest(draft));
  const flags = {
    parallel: 2,
    checks: ['npm test', 'make lint'],
    sprint: { roles: ['engineer', 'reviewer'], director: false },
  };
  expect(request).toEqual({ path: '/', strategy: 'sprint', flags });
  expect(Settings.parse(request.flags)).toMatchObject(flags);
});

test('the command names the same flags', () => {
  expect(toCommand(draft)).toBe(
    "cd / && ralphd sprint --parallel 2 --check 'npm test' --check 'make lint' --roles engineer,reviewer --no-director",
  );
  expect(toCommand({ ...draft, way: 'tasks', values: {} })).toBe('cd / && ralphd run --tasks');
});

test('an outcome reaches the command as typed, whatever a shell would make of it', () => {
  const text = 'It\'s "$HOME" `id`; *\nand more!';
  const command = toCommand({ ...draft, way: 'outcome', text, values: {} });
  expect(execFileSync('sh', ['-c', `ralphd() { printf %s "$2"; }; ${command}`], { encoding: 'utf8' })).toBe(text);
});
