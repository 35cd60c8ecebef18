import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

test('a check that is added while the last task is being checked judges that task too', async () => {
  const agent = scriptAgent('touch a; claim');
  const at = (name: string) => join(agent.folder, name);
  const slow = `test ! -e a || { echo $$ > '${at('checking')}'; until [ -e '${at('go')}' ]; do sleep 0.05; done; }`;
  const project = taskProject(['A']);
  const { id: loopId } = await ralphd.begin({
    path: project.path,
    flags: { ...agent.flags, checks: [slow], attempts: 1 },
  });

  await agent.reached('checking');
  await ralphd.api.changeLoop({ loopId, flags: { checks: [slow, 'test ! -e a'] } });
  agent.open('go');

  const loop = await ralphd.ended(loopId);
  expect(loop.exitCode).toBe(1);
  expect(landedOn(project, loop.branch)).toEqual([]);
});

test('a complete loop that is resumed with a new, red check is repaired before it completes again', async () => {
  const agent = scriptAgent('touch "$TASK"; claim');
  const project = taskProject(['A']);
  const { id: loopId } = await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: ['true'] } });

  await ralphd.api.resumeLoop({ loopId, flags: { checks: ['true', 'test -e ralphd-repair'] } });

  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'complete', verification: 'verified', landings: 2 });
});
