import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { scriptAgent, taskProject, until } from './harness/index.ts';

const ralphd = sharedDaemon();

test('each lane has its own port, set-up, teardown and copy of an ignored file', async () => {
  const project = taskProject(['A', 'B'], { '.gitignore': '.env.local\n' });
  project.write({ '.env.local': 'GREETING=hello\n' });
  const agent = scriptAgent('mark $TASK; wait_for A; wait_for B; echo $PORT > $TASK.txt; claim');
  const logs = scratchFolder({ up: '', down: '' });
  const lanesIn = (name) => readFileSync(join(logs, name), 'utf8').split('\n').filter(Boolean).sort();

  const loop = await ralphd.run({
    path: project.path,
    flags: {
      ...agent.flags,
      parallel: 2,
      copyFiles: ['.env.local'],
      checks: ['grep -q hello .env.local && test -n "$PORT"'],
      setup: `grep -q hello .env.local && echo $RALPHD_LANE >> '${logs}/up'`,
      teardown: `echo $RALPHD_LANE >> '${logs}/down'`,
    },
  });

  expect(loop).toMatchObject({ state: 'complete', verification: 'verified' });
  expect(project.git('show', `${loop.branch}:A.txt`)).not.toBe(project.git('show', `${loop.branch}:B.txt`));
  expect(project.git('ls-tree', '--name-only', loop.branch)).not.toContain('.env.local');
  await until('every teardown', () => lanesIn('down').length >= lanesIn('up').length);
  expect(lanesIn('down')).toEqual([...new Set(lanesIn('up'))]);
});

test('a failed set-up waits for a person, and costs the task no attempt', async () => {
  const agent = scriptAgent('echo done > $TASK.txt; claim');
  const state = scratchFolder();
  const flags = { ...agent.flags, attempts: 1, setup: `echo no database; test -e '${state}/mended'` };
  const { id } = await ralphd.run({ path: taskProject(['A']).path, flags });

  const judgments = await ralphd.api.listJudgments({ loopId: id });
  expect(judgments).toMatchObject([{ kind: 'setup', context: expect.stringContaining('no database') }]);
  expect(agent.calls()).toEqual([]);
  writeFiles(state, { mended: '' });
  await ralphd.api.answerJudgment({ judgmentId: judgments[0].id, answer: 'Retry' });

  expect(await ralphd.ended(id)).toMatchObject({ state: 'complete', tasks: { done: 1 } });
});
