import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { realAgentEnvironment, startScriptedModel } from '@ralphd/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { createLaunchers } from '../launchers.ts';
import { createBench } from '../testing/bench.ts';

test.each([
  ['claude', 'claude -p --dangerously-skip-permissions'],
  ['codex', 'codex exec --dangerously-bypass-approvals-and-sandbox'],
  ['gemini', 'gemini --approval-mode yolo --skip-trust'],
])('the real %s reaches its model on this machine’s loopback and commits in the lane', async (agent, command) => {
  const bench = await createBench({ prompt: 'Work' });
  const launchers = createLaunchers(bench.options);
  const model = await startScriptedModel([
    { shell: 'touch work && git add -A && git commit -m Work' },
    { text: 'Done' },
  ]);
  onTestFinished(async () => void (await Promise.all([launchers.close(), model.stop()])));
  const { HOME, PATH, TMPDIR: _, ...env } = realAgentEnvironment(agent, model.url, bench.home);

  const outcome = await bench.run(launchers.get('native'), `git init -q && exec ${command}`, {
    userEnv: { HOME, PATH },
    stdinFile: join(bench.root, 'prompt'),
    access: { hosts: [new URL(model.url).host], env: { ...env, IS_SANDBOX: '1' }, writable: [join(HOME, `.${agent}`)] },
  });

  expect(outcome).toMatchObject({ code: 0, stdout: expect.stringContaining('Done') });
  expect(execFileSync('git', ['ls-tree', '--name-only', 'HEAD'], { cwd: bench.box.lane, encoding: 'utf8' })).toBe(
    'work\n',
  );
});
