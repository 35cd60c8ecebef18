import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck, scriptAgent, taskProject } from './harness/index.ts';
import { promptsOf, sprintTeam } from './harness/sprint-team.ts';

const ralphd = sharedDaemon();

test('repeats merge, a rejected proposal stays rejected, and one is applied only once it has landed', async () => {
  const project = taskProject(['A']);
  const cli = (...args: string[]) => ralphd.cli(project.path, args);
  const added = await cli('proposal', 'add', '--title', 'Rewrite it in C#', '--category', 'performance', '--json');
  const { id, projectId } = JSON.parse(added.stdout);
  await cli('proposal', 'reject', String(id));
  const proposer = scriptAgent(`touch A.txt
    for title in 'rewrite it in c#!' 'Rewrite it in C++' 'Cache the index' 'cache index.'; do
      echo "<enhancement_proposal>$title</enhancement_proposal>"
    done; claim`);

  expect(await ralphd.run({ path: project.path, flags: proposer.flags })).toMatchObject({ state: 'complete' });

  expect(proposer.calls()[0].prompt).toMatch(/Rejected proposals.*\n\n- Rewrite it in C#/);
  const proposals = await ralphd.api.listProposals({ projectId });
  expect(proposals).toMatchObject([
    { title: 'Cache the index', status: 'pending', repeats: 2 },
    { title: 'Rewrite it in C++', status: 'pending', repeats: 1 },
    { title: 'Rewrite it in C#', status: 'rejected', repeats: 2 },
  ]);
  const [cache, rewrite] = proposals;
  for (const proposal of [cache, rewrite]) await ralphd.api.decideProposal({ proposalId: proposal.id, approve: true });
  const worker = scriptAgent(`touch $TASK.txt; [ $TASK = proposal-${rewrite.id} ] && touch broken; claim`);

  const applied = await cli('proposal', 'apply', ...worker.args, '--check', quickCheck, '--attempts', '1', '--json');

  expect(applied.exitCode, applied.all).toBe(1);
  expect(landedOn(project, JSON.parse(applied.stdout).branch)).toEqual([`proposal-${cache.id}: Cache the index`]);
  expect(JSON.parse((await cli('proposal', 'list', '--status', 'approved', '--json')).stdout)).toMatchObject([
    { id: rewrite.id },
  ]);
  expect(await ralphd.api.listProposals({ projectId, status: 'applied' })).toMatchObject([{ id: cache.id }]);
});

test('a retrospective gets the facts, and its diffs reach the checkout only when they are approved', async () => {
  const settings = '# Ours\r\nsprint:\r\n  # focus: speed\r\nattempts: 3\r\n';
  const project = createRepository({ 'ralphd.yaml': settings });
  const improvements = [
    { setting: 'sandbox', value: 'none' },
    { guidance: 'Never leave a broken file.' },
    { setting: 'sprint.roleBudget', value: 9 },
    { role: 'engineer', prompt: 'Hum as you work.' },
  ].map((change, index) => ({ title: `Change ${index}`, reason: 'A check was red.', change }));
  const team = sprintTeam({
    engineer: 'if [ $TRY = 1 ]; then touch broken; else mv broken mended; fi',
    director: `if [ $TRY = 1 ]; then decide call ', "role": "engineer", "instructions": "Mend it"'; else decide finish; fi`,
    retrospective: `echo '<improvements>${JSON.stringify(improvements)}</improvements>'`,
  });
  const request = { path: project.path, strategy: 'sprint' } as const;
  const cli = (...args: string[]) => ralphd.cli(project.path, ['self-improve', ...args]);

  await ralphd.run({ ...request, flags: { ...team.flags, checks: [quickCheck], sprint: { roles: ['engineer'] } } });

  expect(promptsOf(team, 'director').at(-1)).toMatch(
    /after 2 role calls.*Red checks.*engineer: 2 sessions, \S+, cost unknown/s,
  );
  expect(project.git('status', '--porcelain')).toBe('');
  const [role, setting, guidance, ...others] = JSON.parse((await cli('list', '--json')).stdout);
  expect(others).toEqual([]);
  expect((await cli('review')).stdout).toMatch(
    /\+Never leave a broken file\..*\+ {2}roleBudget: 9.*\+Hum as you work\./s,
  );

  expect((await cli('approve', String(guidance.id))).stdout).toContain('is applied');
  await ralphd.api.decideProposal({ proposalId: setting.id, approve: true });
  await ralphd.api.decideProposal({ proposalId: role.id, approve: false });

  const saved = readFileSync(join(project.path, 'ralphd.yaml'), 'utf8');
  expect(saved).toMatch(/^# Ours\r\n.*roleBudget: 9\r\n/s);
  expect(saved).toContain('# focus: speed');
  const next = sprintTeam();
  await ralphd.run({ ...request, flags: { ...next.flags, sprint: { roles: ['engineer'], retrospective: false } } });
  expect(promptsOf(next, 'engineer')[0]).toContain('Never leave a broken file.');
  expect(promptsOf(next, 'engineer')[0]).not.toContain('Hum');
  expect(promptsOf(next, 'director')[0]).toContain('1 of 9');
});
