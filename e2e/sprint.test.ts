import { createRepository } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { ownDaemon, sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck } from './harness/index.ts';
import { promptsOf, rolesCalled, sprintTeam } from './harness/sprint-team.ts';

const ralphd = sharedDaemon();
const strategy = 'sprint';
const propose = (title: string) => `echo '<enhancement_proposal>${title}</enhancement_proposal>'`;

test("four roles hand over in turn, only the Engineer's changes land, and the timeline shows it", async () => {
  const project = createRepository({ 'src/a.js': 'a\n' });
  const team = sprintTeam({
    product:
      'echo p > product.txt; echo p >> src/a.js; git add -A; git commit -qm Mine; echo "Product chose the parser."',
    architect: '[ -e product.txt ] && echo "I saw it."; rm src/a.js; echo "The Architect drew a plan."',
    reviewer: 'echo r >> $TASK.txt; approve',
    director: 'touch director.txt; decide continue',
  });
  const flags = ['--focus', 'Error handling', '--codebase', 'src', '--check', quickCheck, '--auto-commit'];

  const { exitCode, all } = await ralphd.cli(project.path, ['sprint', ...team.args, ...flags]);

  expect(exitCode, all).toBe(0);
  expect(rolesCalled(team)).toBe('product director architect director engineer director reviewer director director');
  const [engineer] = promptsOf(team, 'engineer');
  expect(engineer).toMatch(/Focus: Error handling\nCodebase: src.*chose the parser.*drew a plan/s);
  expect(engineer).not.toContain('I saw it.');
  expect(project.git('ls-files').split('\n')).toEqual(['sprint-1.txt', 'src/a.js']);
  expect([project.git('show', 'main:sprint-1.txt'), project.git('show', 'main:src/a.js')]).toEqual(['5', 'a']);
  expect(project.git('log', '--format=%s')).toContain('Mend the parser for good');
  const { stdout } = await ralphd.cli(project.path, ['visualize']);
  expect(stdout).toMatch(/product.*chose the parser.*director.*Go on: It is time.*reviewer.*Approved.*Retrospective/s);
});

test('cycles take their focus from the backlog, the picked topic first, and each ends in a blitz', async () => {
  const project = createRepository();
  const cli = async (...args: string[]) => JSON.parse((await ralphd.cli(project.path, [...args, '--json'])).stdout);
  const { projectId } = await cli('topic', 'park', 'Logging');
  await ralphd.api.parkTopic({ projectId, text: 'Docs' });
  await cli('topic', 'pick', String((await ralphd.api.parkTopic({ projectId, text: 'Speed' })).id));
  for (const title of ['One', 'Two', 'Three'])
    await ralphd.api.decideProposal({
      proposalId: (await ralphd.api.addProposal({ projectId, title })).id,
      approve: true,
    });
  const team = sprintTeam({ engineer: `echo 1 > $TASK.txt; ${propose('Unwanted')}` });
  const flags = '--from-backlog --sprints 2 --blitz 1 --cycles 2 --roles engineer --no-director --no-enhancements';

  expect(await cli('sprint', ...team.args, ...flags.split(' '))).toMatchObject({ state: 'complete', landings: 5 });

  expect(
    team
      .calls()
      .map(({ prompt }) => /(?:Focus|# Task \S+): (\w+)/.exec(prompt)?.[1])
      .join(' '),
  ).toBe('Speed Logging One Docs Two');
  expect(team.calls()[0].prompt).not.toContain('enhancement_proposal');
  expect((await cli('topic', 'list')).map(({ status }: { status: string }) => status)).toEqual([
    'used',
    'used',
    'used',
  ]);
  expect((await ralphd.api.listProposals({ projectId })).map(({ status }) => status)).toEqual([
    'approved',
    'applied',
    'applied',
  ]);
});

test('--role-budget ends a sprint whatever the Director says', async () => {
  const team = sprintTeam({ director: `decide call ', "role": "product", "instructions": "Look again"'` });

  const { exitCode, all } = await ralphd.cli(createRepository().path, ['sprint', ...team.args, '--role-budget', '2']);

  expect(exitCode, all).toBe(1);
  expect(all).toContain('The budget of 2 role calls is spent.');
  expect(promptsOf(team, 'product').map((prompt) => prompt.includes('Look again'))).toEqual([false, true]);
});

test("RALF's files and a project's own roles shape the prompts", async () => {
  const project = createRepository({
    '.config/ralf/config.yaml':
      '\uFEFF# Mine\r\nlanguage: ja\r\nno-director: true\r\nroles: security, engineer, reviewer\r\n',
    '.config/ralf/project-context.md': 'A shop.\r\n',
    '.config/ralf/work-guidance.md': 'Prefer small functions.\n',
    '.ralphd/guidance.md': 'Log in JSON.\n',
    '.ralphd/prompts/reviewer.md': 'You are a stern reviewer.\n',
    'ralphd.yaml': 'roles:\n  security:\n    prompt: team/security.md\n',
    'team/security.md': 'You look for leaks.\n',
  });
  const team = sprintTeam({ security: 'touch security.txt; echo "A token leaks."' });

  const loop = await ralphd.run({ path: project.path, strategy, flags: team.flags });

  expect(rolesCalled(team)).toBe('security engineer reviewer');
  const [security, engineer, reviewer] = team.calls().map(({ prompt }) => prompt);
  expect(security).toMatch(/^You look for leaks\..*language: ja.*A shop\.\n.*small functions.*Log in JSON/s);
  expect(engineer).toContain('## From the security\n\nA token leaks.');
  expect(reviewer).toMatch(/^You are a stern reviewer\..*<verdict>/s);
  expect(project.git('diff', '--name-only', 'main', loop.branch)).toBe('sprint-1.txt');
});

test('a Director and a Reviewer that echo their prompts decide and approve nothing', async () => {
  const project = createRepository();
  const team = sprintTeam({
    engineer: 'touch work.txt; approve; decide finish',
    ...{ director: 'cat "$PROMPT"', reviewer: 'cat "$PROMPT"' },
  });
  const sprint = { roles: ['engineer', 'reviewer'], retrospective: false };
  const { id, branch } = await ralphd.begin({ path: project.path, strategy, flags: { ...team.flags, sprint } });

  for (const answer of ['Go on', 'Finish']) {
    const judgment = await ralphd.judgment(id);
    expect(judgment).toMatchObject({ kind: 'director', hasDiff: true });
    await ralphd.api.answerJudgment({ judgmentId: judgment.id, answer });
  }

  expect(await ralphd.ended(id)).toMatchObject({ state: 'incomplete' });
  expect(rolesCalled(team)).toBe('engineer director director reviewer director director');
  expect(landedOn(project, branch)).toEqual([]);
});

test("a Director's decision outlives a crash, and its question is answered once for every later loop", async () => {
  const ralphd = await ownDaemon();
  const project = createRepository();
  const team = sprintTeam({
    director: `case $TRY in
      1) decide ask ', "question": "Keep the old API?", "options": ["Keep it", "Drop it"], "recommendation": "Keep it"';;
      2) decide call ', "role": "engineer", "instructions": "Drop the old API"';;
      *) decide finish;; esac`,
    engineer: '[ $TRY = 1 ] && mark working && wait_for never; touch work.txt',
  });
  const sprint = { roles: ['product', 'engineer'], retrospective: false };
  const { id } = await ralphd.begin({ path: project.path, strategy, flags: { ...team.flags, sprint } });
  const judgment = await ralphd.judgment(id);
  expect(judgment).toMatchObject({
    context: 'It is time to ask.',
    options: ['Keep it', 'Drop it'],
    recommendation: 'Keep it',
  });
  await ralphd.api.answerJudgment({ judgmentId: judgment.id, answer: 'Drop it' });
  await team.reached('working');

  await ralphd.kill();
  await ralphd.start();

  expect(await ralphd.ended(id)).toMatchObject({ state: 'complete', landings: 1 });
  expect(rolesCalled(team)).toBe('product director director engineer engineer director');
  expect(promptsOf(team, 'director')[1]).toMatch(/Role calls used: 1 of 6.*Answer: Drop it/s);
  expect(promptsOf(team, 'engineer')[1]).toMatch(/Drop the old API.*Answer: Drop it/s);
  const later = sprintTeam();
  await ralphd.run({ path: project.path, outcome: 'Something else', flags: later.flags });
  expect(later.calls()[0].prompt).toContain('Keep the old API? Answer: Drop it');
});
