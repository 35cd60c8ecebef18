import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { scriptAgent } from './harness/index.ts';
import { plannedFiles } from './harness/planner.ts';

const ralphd = sharedDaemon();
const writes = (tasks) => `cp -R '${scratchFolder(plannedFiles(tasks))}/.agent' .`;
const planner = (tries) =>
  scriptAgent(`if [ $ROLE = worker ]; then echo done > $TASK.txt; claim; exit; fi
case $TRY in ${tries.map((script, index) => `${index + 1}) ${script};;`).join('\n')} esac`);

async function answer(loopId, text) {
  const judgment = await ralphd.judgment(loopId);
  await ralphd.api.answerJudgment({ judgmentId: judgment.id, answer: text });
  return judgment;
}

test('a planner asks, repairs its faults and takes changes, and nothing is written until approval', async () => {
  const project = createRepository();
  const agent = planner([
    "echo '<promise>DECIDE:Which database?</promise>'",
    writes([
      { id: 'TASK-1', dependencies: ['TASK-2'] },
      { id: 'TASK-2', dependencies: ['TASK-1'], acceptanceCriteria: [] },
    ]),
    writes(['TASK-1', 'TASK-2', 'TASK-3']),
    "sed 's/Do TASK-1/Do it offline/' .agent/tasks.json > list && mv list .agent/tasks.json",
  ]);
  const { id: loopId } = await ralphd.begin({ path: project.path, requirements: 'A shop', flags: agent.flags });

  expect(await answer(loopId, 'SQLite')).toMatchObject({ question: 'Which database?' });
  expect(await ralphd.judgment(loopId)).toMatchObject({ kind: 'plan' });
  expect(agent.calls()[1].prompt).toContain('SQLite');
  expect(agent.calls()[2].prompt).toMatch(/cycle[\s\S]*TASK-2 has no acceptance criteria/);

  const { plan } = await ralphd.api.getPlan({ loopId });
  const [first, , third] = plan.tasks;
  const save = (tasks) => ralphd.api.savePlan({ loopId, plan: { ...plan, tasks } });
  await expect(save([{ ...first, dependsOn: ['TASK-9'] }])).rejects.toThrow('TASK-9');
  await save([{ ...third, criteria: ['It is blue'] }, first]);
  await answer(loopId, 'It must work offline');
  await ralphd.judgment(loopId);
  expect(agent.calls()[3].prompt).toContain('It must work offline');
  expect(project.git('status', '--porcelain')).toBe('');

  await answer(loopId, 'Approve');
  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'complete', tasks: { done: 2 } });
  const [one, two] = agent.calls().slice(4);
  expect(one.prompt).toMatch(/# Task TASK-3[\s\S]*It is blue/);
  expect(two.prompt).toContain('# Task TASK-1: Do it offline');
  await ralphd.api.mergeLoop({ loopId });
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.git('show', 'main:.agent/tasks.json')).not.toContain('false');
});

test('a planner that never mends its plan ends the loop, which names the faults', async () => {
  const agent = planner([writes([{ id: 'TASK-1', acceptanceCriteria: [] }])]);
  const flags = { ...agent.flags, attempts: 1 };

  const loop = await ralphd.run({ path: createRepository().path, requirements: 'A shop', flags });

  expect(loop).toMatchObject({ exitCode: 1, unfinished: [{ id: 'plan', status: 'failed' }] });
  expect(loop.unfinished[0].reason).toContain('TASK-1 has no acceptance criteria');
});

test('replanning hundreds of tasks keeps what is done, and leaves its spec alone', async () => {
  const before = plannedFiles([{ id: 'TASK-1', passes: true, owner: 'design' }]);
  const project = createRepository(before);
  const agent = planner([
    writes(Array.from({ length: 300 }, (_, index) => ({ id: `TASK-${index + 2}`, passes: index === 0 }))),
  ]);
  const flags = { ...agent.flags, maxIterations: 2 };
  const { id: loopId } = await ralphd.begin({ path: project.path, requirements: 'More', flags });

  await answer(loopId, 'Approve');

  expect(await ralphd.ended(loopId)).toMatchObject({ tasks: { done: 2, open: 299 } });
  expect(agent.calls()[1].task).toBe('TASK-2');
  const spec = '.agent/tasks/TASK-1.json';
  expect(readFileSync(join(project.path, spec), 'utf8')).toBe(before[spec]);
});

test('a project that ignores .agent can be planned, built and merged', async () => {
  const project = createRepository({ '.gitignore': '.agent/\n' });
  const agent = planner([writes(['TASK-1'])]);
  const { id: loopId } = await ralphd.begin({ path: project.path, requirements: 'A shop', flags: agent.flags });

  await answer(loopId, 'Approve');
  await ralphd.ended(loopId);
  await ralphd.api.mergeLoop({ loopId });

  expect(existsSync(join(project.path, 'TASK-1.txt'))).toBe(true);
  expect(readFileSync(join(project.path, '.agent/tasks.json'), 'utf8')).toContain('"passes": true');
});

test('init installs two skills that call ralphd, and keeps one that the user has edited', async () => {
  const project = createRepository();
  const init = async () => JSON.parse((await ralphd.cli(project.path, ['init', '--skills', '--json'])).stdout);

  const skills = (await init()).written.filter((path) => path.endsWith('SKILL.md'));

  expect(skills.map((path) => path.split('/').at(-2))).toEqual(['ralph', 'ralph-prd']);
  for (const path of skills) expect(readFileSync(join(project.path, path), 'utf8')).toMatch(/ralphd (run|plan)/);
  project.write({ [skills[0]]: 'Mine' });
  expect((await init()).written).toEqual([]);
});
