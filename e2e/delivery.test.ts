import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { quickCheck, scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();
const work = 'echo $TRY > $TASK.txt; claim';

test('under review, only a verdict that meets every criterion lands, and the reviewer changes nothing', async () => {
  const project = taskProject([{ id: 'A', acceptanceCriteria: ['It is blue', 'It is round'] }]);
  const verdict = (...met) => {
    const criteria = met.map((criterion) => ({ criterion, met: true, reason: 'seen' }));
    return `echo '<verdict>${JSON.stringify({ approved: true, reason: 'Fine.', criteria })}</verdict>'`;
  };
  const agent = scriptAgent(`if [ $ROLE = worker ]; then ${work}; exit; fi
touch meddled
case $TRY in 1) echo Looks good;; 2) ${verdict('It is blue')};; 3) ${verdict('It is blue', 'It is round')};; esac`);

  const loop = await ralphd.run({ path: project.path, flags: { ...agent.flags, review: true } });

  expect(loop).toMatchObject({ state: 'complete', landings: 1 });
  expect(agent.calls()[2].prompt).toContain('no verdict');
  expect(project.git('show', `${loop.branch}:A.txt`)).toBe('3');
  expect(project.git('ls-tree', '--name-only', loop.branch)).toBe('A.txt\nprd.json');
  expect(Object.keys(loop.timeByActivity)).toEqual(expect.arrayContaining(['thinking', 'checking']));
  expect(loop).toMatchObject({ averageIterationMs: expect.any(Number), lastChangeMs: expect.any(Number) });
});

test("a person approves the deploy, which holds the user's own commits too", async () => {
  const project = taskProject(['A']);
  const production = scratchFolder({ files: '' });
  const deployed = () => readFileSync(join(production, 'files'), 'utf8');
  const release = { deploy: `ls > '${production}/files'` };
  const { id } = await ralphd.run({ path: project.path, flags: { ...scriptAgent(work).flags, release } });
  project.commit({ 'hotfix.txt': 'urgent' });

  await ralphd.api.mergeLoop({ loopId: id, env: ralphd.env });
  const judgment = await ralphd.judgment(id);
  expect([judgment.kind, deployed()]).toEqual(['release', '']);
  await ralphd.api.answerJudgment({ judgmentId: judgment.id, answer: 'Deploy' });

  expect(await ralphd.ended(id)).toMatchObject({ state: 'complete' });
  expect(deployed()).toBe('A.txt\nhotfix.txt\nprd.json\n');
});

test('a failed production check becomes a task with the logs, and the mend is released', async () => {
  const agent = scriptAgent(work);
  const check = 'ls mend-* || { echo 502 from the gateway; exit 1; }';
  const flags = { ...agent.flags, autoMerge: true, release: { deploy: 'true', check, approve: false } };

  const loop = await ralphd.run({ path: taskProject(['A']).path, flags });

  expect(loop).toMatchObject({ state: 'complete', landings: 2 });
  expect(agent.calls()[1].prompt).toContain('502 from the gateway');
  expect((await ralphd.events(loop.id)).findLast((text) => text.startsWith('Release:'))).toMatch(/production.*passed/);
});

test('loop pr pushes the branch, and gives gh the tasks, the checks and the cost', async () => {
  const project = taskProject(['A', 'B']);
  const remote = scratchFolder();
  project.git('init', '--quiet', '--bare', remote);
  project.git('remote', 'add', 'origin', remote);
  const bin = scratchFolder({
    gh: '#!/bin/sh\n{ echo "$@"; cat; } > "$0.asked"\necho https://example.com/o/r/pull/7\n',
  });
  const loop = await ralphd.run({ path: project.path, flags: { ...scriptAgent(work).flags, checks: [quickCheck] } });

  const { stdout, all } = await ralphd.cli(project.path, ['loop', 'pr'], { PATH: `${bin}:${ralphd.env.PATH}` });

  expect(stdout, all).toContain('https://example.com/o/r/pull/7');
  expect(project.git('-C', remote, 'rev-parse', loop.branch)).toBe(project.git('rev-parse', loop.branch));
  expect(readFileSync(join(bin, 'gh.asked'), 'utf8')).toMatch(
    /--title=Do A, and 1 more task[\s\S]*\[x\] B: Do B.*verified[\s\S]*Checks[\s\S]*passed[\s\S]*Cost/,
  );
});
