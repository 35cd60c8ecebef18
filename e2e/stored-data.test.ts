import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import Sqlite from 'better-sqlite3';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ownDaemon } from './harness/for-vitest.ts';
import { Ralphd, taskProject } from './harness/index.ts';

// Each folder in fixtures/ is what a released version stored. `NEW_FIXTURE=<version>` writes this version's.

const fixtures = join(import.meta.dirname, 'fixtures');
const versions = existsSync(fixtures) ? readdirSync(fixtures) : [];

/** A lands. B saves half its work and asks. C waits for B. */
const agentCommand = `
  prompt=$(cat); echo "Working on $RALPHD_TASK_ID"
  case $RALPHD_TASK_ID:$prompt in
    B:*'Answer: Blue'*) cat half.txt > B.txt ;;
    B:*) echo 'first half' > half.txt; echo '<promise>DECIDE:Which colour? (Red vs Blue)</promise>'; exit ;;
    *) touch $RALPHD_TASK_ID.txt ;;
  esac
  echo '<promise>COMPLETE</promise>'`;

function moveProject(home, path) {
  const db = new Sqlite(join(home, 'ralphd.db'));
  db.prepare('update projects set path = ?').run(path);
  db.exec('vacuum');
  db.close();
}

test.runIf(process.env.NEW_FIXTURE)('writes a data folder with a parked judgment and an unfinished loop', async () => {
  const ralphd = await ownDaemon();
  const project = taskProject(['A', 'B', { id: 'C', dependsOn: ['B'] }]);
  const flags = { agent: 'command', agentCommand, sandbox: 'none', checks: ['test -s prd.json'] };
  const { id, state, project: known } = await ralphd.run({ path: project.path, flags });
  await ralphd.api.steerLoop({ loopId: id, text: 'Keep it short' });
  await ralphd.api.addProposal({ projectId: known.id, title: 'Cache the list' });
  await ralphd.api.parkTopic({ projectId: known.id, text: 'Error messages' });
  await ralphd.stop();
  expect(state).toBe('waiting');

  const folder = join(fixtures, process.env.NEW_FIXTURE);
  mkdirSync(folder, { recursive: true });
  for (const part of ['ralphd.db', 'loops'])
    cpSync(join(ralphd.home, part), join(folder, 'data', part), { recursive: true });
  // Lanes name the machine that made them, and are rebuilt from git.
  rmSync(join(folder, 'data', 'loops', id, 'lanes'), { recursive: true });
  moveProject(join(folder, 'data'), '/project');
  project.git('bundle', 'create', join(folder, 'project.bundle'), '--all');
});

test.each(versions)('what version %s stored opens whole, and its loop finishes', async (version) => {
  const path = scratchFolder();
  const git = (...args) => execaSync('git', args, { cwd: path }).stdout;
  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('fetch', '--quiet', '--update-head-ok', join(fixtures, version, 'project.bundle'), 'refs/*:refs/*');
  git('reset', '--quiet', '--hard');
  const ralphd = new Ralphd();
  onTestFinished(() => ralphd.stop());
  cpSync(join(fixtures, version, 'data'), ralphd.home, { recursive: true });
  moveProject(ralphd.home, path);

  const { api } = await ralphd.start();
  const [loop] = await api.listLoops({});
  expect(loop).toMatchObject({ state: 'waiting', landings: 1, tasks: { done: 1, waiting: 1, blocked: 1 } });
  expect(await api.listProposals({})).toMatchObject([{ title: 'Cache the list', status: 'pending' }]);
  expect(await api.listTopics({ projectId: loop.project.id })).toMatchObject([{ text: 'Error messages' }]);
  expect((await ralphd.cli(path, ['logs', '--iteration', '1'])).stdout).toContain('Working on A');

  const judgment = await ralphd.judgment(loop.id);
  expect(judgment.options).toEqual(['Red', 'Blue']);
  await api.answerJudgment({ judgmentId: judgment.id, answer: 'Blue' });

  expect(await ralphd.ended(loop.id)).toMatchObject({
    state: 'complete',
    verification: 'verified',
    landings: 3,
    notes: [{ text: 'Keep it short', deliveredTo: { number: 3 } }],
  });
  expect(git('show', `${loop.branch}:B.txt`)).toBe('first half');
});
