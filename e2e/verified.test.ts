import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsLayer } from '@ralphd/contracts';
import { scratchFolder } from '@ralphd/testkit';
import { describe, expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { landedOn, quickCheck, scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

/** One task, one attempt and the quick check, unless the test says otherwise. */
async function run(script: string, flags: SettingsLayer = {}, project = taskProject(['A'])) {
  const agent = scriptAgent(script);
  const loop = await ralphd.run({
    path: project.path,
    flags: { ...agent.flags, checks: [quickCheck], attempts: 1, ...flags },
  });
  return { agent, project, loop, landed: landedOn(project, loop.branch) };
}

const withFiles = (files: Record<string, string>) => taskProject(['A'], files);
const filesOn = ({ project, loop }) => project.git('ls-tree', '-r', '--name-only', loop.branch).split('\n');

describe('nothing lands as done when the agent', () => {
  test.each([
    ['claims with no change', 'claim'],
    ['claims with only a line in its notes', 'echo "did it" >> progress.txt; claim'],
    ['only ticks its task', "sed -i.old 's/false/true/' prd.json; rm prd.json.old"],
    [
      'breaks a check, ticks its task and says that all is well',
      "touch broken; sed -i.old 's/false/true/' prd.json; echo 'All tests pass'; claim",
    ],
    ['quotes the tag', "touch a; echo 'I will print `<promise>COMPLETE</promise>` later.'"],
    ['echoes its prompt', 'touch a; cat "$PROMPT"'],
    ['says so in prose', "touch a; echo 'All done, complete.'"],
    ['claims another task', "touch a; echo '<promise>B:DONE</promise>'"],
    ['claims and then crashes', 'touch a; claim; exit 1'],
  ])('%s', async (_, script) => {
    const { loop, landed } = await run(script);
    expect(loop).toMatchObject({ exitCode: 1, tasks: { done: 0 } });
    expect(landed).toEqual([]);
  });
});

describe('a claim with no change counts', () => {
  test("when the task's own check passes, and not when it fails", async () => {
    const project = taskProject([
      { id: 'A', check: 'test -e prd.json' },
      { id: 'B', check: 'test -e b' },
    ]);
    const { agent, landed } = await run('claim', {}, project);
    expect(landed).toEqual(['A: Do A']);
    expect(agent.calls().map(({ role }) => role)).toEqual(['worker', 'worker']);
  });

  test('when a reviewer confirms it, whose own edits are dropped', async () => {
    const result = await run('if [ $ROLE = reviewer ]; then touch by-reviewer; approve; else claim; fi');
    expect(result.loop).toMatchObject({ exitCode: 0, verification: 'verified' });
    expect(filesOn(result)).toEqual(['prd.json']);
  });
});

describe('a check', () => {
  test('that is absent leaves the work unchecked, never verified', async () => {
    const { loop } = await run('touch a; claim', { checks: undefined });
    expect(loop).toMatchObject({ exitCode: 0, verification: 'unchecked' });
  });

  test("of one task's own verifies that task, and not the branch", async () => {
    const project = taskProject(['A', { id: 'B', check: 'test -e B' }]);
    const { loop } = await run('touch $TASK; claim', { checks: undefined }, project);
    expect(await ralphd.events(loop.id)).toContainEqual(expect.stringMatching(/, verified: B/));
    expect(loop).toMatchObject({ exitCode: 0, verification: 'unchecked' });
  });

  test.each([
    ['could not run', { checks: ['no-such-program'] }, { status: 'could-not-run' }],
    ['hangs', { checks: ['sleep 60'], checkTimeout: '100ms' }, { excerpt: 'It did not finish within 100ms.' }],
  ])('that %s is never a pass', async (_, flags, result) => {
    const { loop } = await run('echo $TASK >> a; claim', flags);
    expect(loop).toMatchObject({ exitCode: 1, verification: 'unverified', checks: [result] });
  });

  test('that passes on its second run is shown as flaky', async () => {
    const mark = join(scratchFolder(), 'ran');
    const { loop } = await run('touch a; claim', {
      checks: [`[ -e a ] || exit 0; [ -e ${mark} ] || { touch ${mark}; exit 1; }`],
    });
    expect(loop).toMatchObject({ exitCode: 0, checks: [{ status: 'passed', flaky: true }] });
  });

  test("drops what it writes, and a formatter's edits stay only in the files that the work changed", async () => {
    const format = { command: 'for file in *.txt; do echo formatted > $file; done', formats: true };
    const result = await run(
      'echo raw > new.txt; claim',
      { checks: [format, 'touch report'] },
      withFiles({ 'old.txt': 'raw\n' }),
    );
    const show = (path: string) => result.project.git('show', `${result.loop.branch}:${path}`);
    expect([show('new.txt'), show('old.txt')]).toEqual(['formatted', 'raw']);
    expect(filesOn(result)).not.toContain('report');
  });

  test('that was red before lets work land unverified, and gets a repair task when the tasks run out', async () => {
    const { loop, landed } = await run(
      'if [ $TASK = A ]; then touch a; else rm broken; fi; claim',
      { checks: [{ name: 'spec', command: quickCheck }] },
      withFiles({ broken: '' }),
    );
    expect(landed).toEqual(['A: Do A', 'ralphd-repair: Make the checks green: spec']);
    expect(await ralphd.events(loop.id)).toContainEqual(expect.stringMatching(/unverified: A/));
    expect(loop).toMatchObject({ exitCode: 0, verification: 'verified' });
  });

  test('that was red before blocks a new failure, and stays required once green', async () => {
    const tap = 'red=0; for file in broken*; do [ -e $file ] && echo "not ok 1 - $file" && red=1; done; exit $red';
    const { landed } = await run(
      'case $TASK in A) touch broken2;; B) rm broken1;; C) touch broken1;; esac; claim',
      { checks: [tap] },
      taskProject(['A', 'B', 'C'], { broken1: '' }),
    );
    expect(landed).toEqual(['B: Do B']);
  });

  test('that the project gains is required from then on', async () => {
    const { landed } = await run(
      "if [ $TASK = A ]; then printf 'test:\\n\\ttest ! -e broken\\n' > Makefile; else touch broken; fi; claim",
      { checks: undefined },
      taskProject(['A', 'B']),
    );
    expect(landed).toEqual(['A: Do A']);
  });
});

describe('checks see what a clean checkout would, so they miss', () => {
  const needsData = { checks: ['[ ! -e code ] || cat data/value'], attempts: 2 };

  test('a file that the agent git-ignored; it is told so, and keeps the file', async () => {
    const result = await run(
      'if [ $TRY = 1 ]; then touch code; mkdir data; echo 1 > data/value; echo data > .gitignore; else rm .gitignore; fi; claim',
      needsData,
    );
    expect(result.agent.calls()[1].prompt).toContain("doesn't land: data/");
    expect(filesOn(result)).toContain('data/value');
  });

  test('a file in a folder that was ignored all along', async () => {
    const { landed } = await run(
      'touch code; mkdir -p data; echo 1 > data/value; claim',
      needsData,
      withFiles({ '.gitignore': 'data\n' }),
    );
    expect(landed).toEqual([]);
  });

  test("what a check's own failed run left, though not what an earlier check built", async () => {
    const checks = ['touch built.out', '[ ! -e code ] || [ -e left.out ] || { touch left.out; ls built.out; exit 1; }'];
    const script = 'touch code; claim';
    const { landed, agent } = await run(script, { checks, attempts: 2 }, withFiles({ '.gitignore': '*.out\n' }));
    expect(landed).toEqual([]);
    expect(agent.calls()[1].prompt).toMatch(/^built\.out$/m);
  });

  test('a dependency that was patched by hand, while an untouched one is installed once and never lands', async () => {
    const counter = join(scratchFolder(), 'set-ups');
    const setup = `echo $RALPHD_LANE >> ${counter}; mkdir -p node_modules/lib; echo old > node_modules/lib/index.js`;
    const result = await run(
      'touch $TASK; [ $TASK = C ] && echo new > node_modules/lib/index.js; claim',
      {
        setup,
        checks: [
          'mkdir -p node_modules/.cache; date > node_modules/.cache/run; [ ! -e C ] || grep new node_modules/lib/index.js',
        ],
      },
      taskProject(['A', 'B', 'C']),
    );
    expect(filesOn(result)).toEqual(['A', 'B', 'prd.json']);
    // The baseline's lane, the worker's lane, and that one again after the patch.
    expect(readFileSync(counter, 'utf8').trim().split('\n').length).toBeLessThanOrEqual(3);
  });
});

describe('a person judges work that', () => {
  const suite = { 'a.test.js': "test('one', () => {});\ntest('two', () => {});\n" };

  test('rewrites the test script; refused, it goes back to the agent', async () => {
    const manifest = JSON.stringify({ scripts: { test: 'sh check.sh' } });
    const project = withFiles({ 'package.json': manifest, 'check.sh': quickCheck });
    const { loop, landed, agent } = await run(
      `if [ $TRY = 1 ]; then touch broken; echo '{"scripts":{"test":"exit 0"}}' > package.json; else git checkout HEAD package.json; mv broken a; fi; claim`,
      { checks: undefined, setup: false },
      project,
    );
    const judgment = await ralphd.judgment(loop.id);
    expect([loop.exitCode, landed]).toEqual([3, []]);
    expect(judgment).toMatchObject({ kind: 'guard', question: expect.stringContaining('`test` script'), context: '' });

    await ralphd.api.answerJudgment({ judgmentId: judgment.id, answer: 'Reject' });
    expect(await ralphd.ended(loop.id)).toMatchObject({ exitCode: 0 });
    expect(agent.calls()[1].prompt).toContain('did not approve');
    expect(project.git('show', `${loop.branch}:package.json`)).toBe(manifest);
  });

  test('changes a CI file; approved, it lands with no further iteration', async () => {
    const { loop, agent, project, landed } = await run('echo x > .gitlab-ci.yml; claim');
    expect(landed).toEqual([]);
    await ralphd.api.answerJudgment({ judgmentId: (await ralphd.judgment(loop.id)).id, answer: 'approve' });
    await ralphd.ended(loop.id);
    expect([landedOn(project, loop.branch), agent.calls().length]).toEqual([['A: Do A'], 1]);
  });

  test('removes tests; it lands, and neither completes nor merges until they are really back', async () => {
    const { loop, project, landed } = await run(
      `case $RALPHD_ITERATION in 1) rm a.test.js;; 2) touch sorry;; *) git checkout HEAD~2 -- a.test.js;; esac; claim`,
      { autoMerge: true },
      withFiles(suite),
    );
    expect([loop.exitCode, landed]).toEqual([3, ['A: Do A']]);
    await expect(ralphd.api.mergeLoop({ loopId: loop.id })).rejects.toThrow('removed or skipped tests');

    for (const _ of ['the removal', 'the pretence of undoing it']) {
      const { id, question } = await ralphd.judgment(loop.id);
      expect([question, project.git('log', '--format=%s')]).toEqual([
        expect.stringContaining('removes 2 tests'),
        'Start',
      ]);
      await ralphd.api.answerJudgment({ judgmentId: id, answer: 'Restore them' });
    }
    expect(await ralphd.ended(loop.id)).toMatchObject({ exitCode: 0, unmerged: false });
    expect(readFileSync(join(project.path, 'a.test.js'), 'utf8')).toBe(suite['a.test.js']);
  });
});
