import { Iteration, Judgment, Loop, Proposal } from '@ralphd/contracts';
import { beforeAll, expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { quickCheck, scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();
const project = taskProject(['A', { id: 'B', title: 'Show <b>[links](x)</b>' }, 'C']);
const cli = async (...args: string[]) => (await ralphd.cli(project.path, args)).stdout;

beforeAll(async () => {
  const agent = scriptAgent(`case $TASK$TRY in
    A1) touch A.txt; echo '<enhancement_proposal>Cache the index</enhancement_proposal>'; claim;;
    B[12]) echo $TRY > broken; claim;;
    B3) mv broken B.txt; claim;;
    C1) echo '<promise>DECIDE:Which database?</promise>';;
  esac`);
  await ralphd.run({ path: project.path, flags: { ...agent.flags, checks: [{ name: 'quick', command: quickCheck }] } });
});

test('status leads with what needs a person', async () => {
  expect(await cli('status')).toMatch(/Needs you.*1 open judgment.*waiting.*1 pending proposal/s);
});

test('the morning briefing has the figures, the open question and what landed', async () => {
  const report = JSON.parse(await cli('report', '--since', '12h', '--json'));

  expect(report).toMatchObject({
    ...{ landings: 2, iterations: 5, firstTryRate: 0.5, costUsd: null, openJudgments: 1 },
    recurringFailures: [{ cause: expect.stringContaining('quick'), count: 2 }],
    openProposals: [{ title: 'Cache the index' }],
  });
  expect(report.waitingOnPeopleMs).toBeGreaterThan(0);
  expect(Math.floor((report.until - report.since) / 3_600_000)).toBe(12);
  expect(report.markdown).toMatch(
    /First-try rate: 50%.*Cost: unknown.*Which database\?.*prd: waiting, not merged.*A: Do A/s,
  );
  expect(report.markdown).toContain('Show \\<b\\>\\[links\\](x)');
});

test('a report covers a week unless it is told otherwise', async () => {
  const { since, until, buckets } = JSON.parse(await cli('report', '--json'));
  expect(Math.floor((until - since) / 86_400_000)).toBe(7);
  expect(buckets.reduce((sum: number, { landed }: { landed: number }) => sum + landed, 0)).toBe(2);
});

test('each line of an export is one record in the shape that the API gives it', async () => {
  const shapes = { loop: Loop, iteration: Iteration, judgment: Judgment, proposal: Proposal };
  const records = (await cli('export')).split('\n').map((line) => JSON.parse(line));

  expect(records.map(({ type }) => type)).toEqual(['loop', ...Array(5).fill('iteration'), 'judgment', 'proposal']);
  for (const { type, ...record } of records) expect(shapes[type as keyof typeof shapes].parse(record)).toEqual(record);
});
