import { join, resolve } from 'node:path';
import { Settings } from '@ralphd/contracts';
import { scratchFolder } from '@ralphd/testkit';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { createProgram } from '../program/program.ts';
import { settingsOf } from './settings-flags.ts';

async function settingsFor(line: string) {
  let settings: unknown;
  await createProgram(async (_, input) => {
    settings = settingsOf(input);
  }).parseAsync(split(line), { from: 'user' });
  Settings.parse(settings);
  return settings;
}

test.each(['run', 'run --tasks', 'sprint', 'plan', 'preflight', 'loop resume', 'proposal apply'])(
  "%s with no flag hides none of the project's settings",
  async (line) => {
    expect(await settingsFor(line)).toStrictEqual({});
  },
);

test.each([
  ['--check a --check "b c"', { checks: ['a', 'b c'] }],
  ['--once', { maxIterations: 1 }],
  ['-- --verbose', { agentArgs: ['--verbose'] }],
  ['--sdk-provider codex', { adapter: 'sdk', agent: 'codex' }],
  ['--agent-command ./agent', { agent: 'command', agentCommand: './agent' }],
  ['--agent-command ./agent --fallback command', { fallback: ['command'], agentCommand: './agent' }],
  ['--no-enhancements --auto-commit', { proposals: false, autoMerge: true }],
  ['--no-review --no-thinking --no-auto-merge', { review: false, thinking: false, autoMerge: false }],
  ['--tier high --thinking --escalate', { tier: 'high', thinking: true, escalate: true }],
  ['--timeout 90s --idle-timeout 1.5m --max-time 8h', { timeout: '90s', idleTimeout: '1.5m', maxTime: '8h' }],
  [
    '--focus Speed --roles "product, engineer" --role-budget 5 --no-director --sprints 0 --blitz 2 --cycles 3 --from-backlog',
    {
      sprint: {
        focus: 'Speed',
        roles: ['product', 'engineer'],
        roleBudget: 5,
        director: false,
        sprints: 0,
        blitz: 2,
        cycles: 3,
        fromBacklog: true,
      },
    },
  ],
])('%s', async (flags, settings) => {
  expect(await settingsFor(`sprint ${flags}`)).toStrictEqual(settings);
});

test('files are named by absolute paths, and must exist', async () => {
  expect(await settingsFor('run --tasks package.json')).toEqual({ tasks: resolve('package.json') });
  await expect(settingsFor(`run --prompt-file ${join(scratchFolder(), 'P.md')}`)).rejects.toThrow(
    /--prompt-file: .*P.md does not exist/,
  );
});

test.each(['5', '0s', '5 minutes', '-5m', 'm', '""'])('a timeout of %s is refused by name', async (value) => {
  await expect(settingsFor(`run --timeout ${value}`)).rejects.toThrow("--timeout can't be");
});
