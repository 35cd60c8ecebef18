import type { Report } from '@ralphd/contracts';
import { firstLine } from '@ralphd/core';
import { groupBy, sumBy } from 'es-toolkit';
import type { Services } from '../services.ts';
import { startOfHour } from '../store/index.ts';
import { proposalViews } from './proposal.ts';
import { reportMarkdown } from './report-markdown.ts';

const hourMs = 3_600_000;
const mostLandings = 200;
const mostLoops = 50;
const mostBuckets = 400;

/** Totals are kept by the hour, so the report begins on the hour. */
export async function reportOf(services: Services, projectId: string, from: number): Promise<Report> {
  const { store } = services;
  const project = store.projects.get(projectId);
  const [since, until] = [startOfHour(Math.max(from, 0)), Date.now()];
  const tallies = store.tallies.since(projectId, since);
  const total = (measure: string, rows = tallies): number =>
    sumBy(rows, (row) => (row.measure === measure ? row.amount : 0));
  const costUsd = tallies.some(({ measure }) => measure === 'cost') ? total('cost') : null;
  const judgments = store.judgments.openSince(projectId, since);
  const open = judgments.filter(({ answeredAt }) => answeredAt === null);
  const failures = Object.entries(
    groupBy(
      tallies.filter(({ measure }) => measure === 'failure'),
      ({ cause }) => cause,
    ),
  );

  const starts = bucketStarts(since, until);
  const byBucket = groupBy(tallies, ({ hour }) => starts.findLast((start) => start <= hour) ?? 0);
  const report: Omit<Report, 'markdown'> = {
    since,
    until,
    landed: store.iterations.landedSince(projectId, since, mostLandings).map((row) => ({
      ...{ loopId: row.loopId, loopName: row.loopName, iterationId: row.id, commit: row.commit ?? '' },
      title: row.taskShown ? `${row.taskId}: ${row.title}` : firstLine(row.summary || row.title, 100),
      verification: row.verification ?? 'unchecked',
      at: row.endedAt ?? row.startedAt,
    })),
    landings: total('landing'),
    iterations: total('iteration'),
    firstTryRate: total('task') > 0 ? total('first-try') / total('task') : null,
    costUsd,
    costPerLandingUsd: costUsd !== null && total('landing') > 0 ? costUsd / total('landing') : null,
    // A loop that has ended waits for nobody.
    waitingOnPeopleMs: sumBy(judgments, ({ loopId, createdAt, answeredAt }) =>
      Math.max((answeredAt ?? store.loops.get(loopId).endedAt ?? until) - Math.max(createdAt, since), 0),
    ),
    recurringFailures: failures
      .map(([cause, rows]) => ({ cause, count: total('failure', rows) }))
      .sort((a, b) => b.count - a.count)
      .slice(0, 10),
    openProposals: await proposalViews(services, store.proposals.list({ projectId, status: 'pending' })),
    openJudgments: open.length,
    buckets: starts.map((start) => {
      const rows = byBucket[start] ?? [];
      return { start, landed: total('landing', rows), failed: total('failure', rows), costUsd: total('cost', rows) };
    }),
  };
  const loops = store.loops.list({ projectId, limit: mostLoops }).filter(({ endedAt }) => (endedAt ?? until) >= since);
  return { ...report, markdown: reportMarkdown(project.name, report, loops, open) };
}

/** Hours for two days or less; else local days, the latest 400 at most. */
function bucketStarts(since: number, until: number): number[] {
  const byHour = until - since <= 49 * hourMs;
  const starts: number[] = [];
  const time = new Date(byHour ? startOfHour(until) : new Date(until).setHours(0, 0, 0, 0));
  for (; starts.length < mostBuckets; byHour ? time.setTime(+time - hourMs) : time.setDate(time.getDate() - 1)) {
    starts.unshift(+time);
    if (+time <= since) break;
  }
  return starts;
}
