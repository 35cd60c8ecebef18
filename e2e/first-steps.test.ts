import { createRepository, scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { scriptAgent, taskProject, until } from './harness/index.ts';

const ralphd = sharedDaemon();
const { args: agent } = scriptAgent('touch a; claim');

function after(project: ReturnType<typeof createRepository>, ...git: string[]): string {
  project.git(...git);
  return project.path;
}

test.each([
  ['a folder that is no repository', () => scratchFolder(), ['x', ...agent], 64, /git init/],
  [
    'a repository with no commit',
    () => after(createRepository(), 'update-ref', '-d', 'HEAD'),
    ['x', ...agent],
    64,
    /git commit/,
  ],
  [
    'no git identity',
    () => after(createRepository(), 'config', '--remove-section', 'user'),
    ['x', ...agent],
    4,
    /git config.*user\.name/,
  ],
  [
    'a missing agent',
    () => createRepository({ 'ralphd.yaml': 'agents: {claude: {command: no-such-claude}}' }).path,
    ['x', '-a', 'claude', '--sandbox', 'none'],
    4,
    /install/i,
  ],
  ['a mistyped flag', () => createRepository().path, ['x', '--max-iteration=3'], 64, /--max-iterations/],
  [
    'a broken task file',
    () => createRepository({ 'prd.json': '{\n"userStories": [\n{"id" "A"}]}' }).path,
    agent,
    64,
    /prd\.json.*3/,
  ],
])('%s gets one message with the fix, and starts nothing', async (_, folder, args, exitCode, fix) => {
  const run = await ralphd.cli(folder(), ['run', ...args]);

  expect(run).toMatchObject({ exitCode, stderr: expect.stringMatching(fix) });
  expect(run.all).not.toMatch(/^\s+at /m);
  expect(await ralphd.api.listLoops({})).toEqual([]);
});

test('a judgment is answered in the terminal, and the work is merged from there', async () => {
  const project = taskProject(['A']);
  const { args } = scriptAgent("if [ $TRY = 1 ]; then echo '<promise>DECIDE:Tabs?</promise>'; else touch a; claim; fi");
  const cli = (...words: string[]) => ralphd.cli(project.path, words);

  expect(await cli('run', '--no-wait', '--check', 'true', ...args)).toMatchObject({ exitCode: 3 });
  const [{ id }] = JSON.parse((await cli('judgment', 'list', '--json')).stdout);
  await cli('judgment', 'answer', String(id), 'Spaces');
  expect(await cli('loop', 'attach')).toMatchObject({ exitCode: 0 });
  expect(await cli('loop', 'merge')).toMatchObject({ exitCode: 0 });
  expect(project.git('ls-files')).toBe('a\nprd.json');
});

test('the demo fails a check, repairs it, asks a question and completes', async () => {
  const demo = ralphd.cli(scratchFolder(), ['demo']);
  const { id } = await until('the demo', async () => (await ralphd.api.listLoops({})).find((loop) => loop.demo));
  await ralphd.api.answerJudgment({ judgmentId: (await ralphd.judgment(id)).id, answer: 'Round up' });

  expect(await demo).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Check "test" failed') });
  const loop = await ralphd.ended(id);
  expect(loop).toMatchObject({ verification: 'verified', tasks: { done: 3 } });
  expect(await ralphd.api.startDemo({})).toMatchObject({ project: loop.project, tasks: { done: 0 } });
});
