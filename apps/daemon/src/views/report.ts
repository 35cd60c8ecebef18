import type { Report } from '@ralphd/contracts';
import { firstLine } from '@ralphd/core';
import { sumBy } from 'es-toolkit';
import type { Services } from '../services.ts';
import { startOfHour } from '../store/index.ts';
import { proposalViews } from './proposal.ts';
import { reportMarkdown } from './report-markdown.ts';

const hourMs = 3_600_000;
const mostLandings = 200;
const mostLoops = 50;
const mostFailures = 10;
const mostBuckets = 400;

/** Totals are kept by the hour, so the report begins on the hour. */
export async function reportOf(services: Services, projectId: string, from: number): Promise<Report> {
  const { store } = services;
  const project = store.projects.get(projectId);
  const [since, until] = [startOfHour(Math.max(from, 0)), Date.now()];
  const starts = bucketStarts(since, until);
  // The first period is what lies before the buckets, and the others are the buckets.
  const periods = [since, ...starts].map((start, index) =>
    store.tallies.between(projectId, Math.max(start, since), starts[index] ?? until + 1),
  );
  const total = (measure: keyof (typeof periods)[number]): number => sumBy(periods, (period) => period[measure] ?? 0);
  const costUsd = periods.some(({ cost }) => cost !== null) ? total('cost') : null;
  const judgments = store.judgments.openSince(projectId, since);
  const open = judgments.filter(({ answeredAt }) => answeredAt === null);

  const report: Omit<Report, 'markdown'> = {
    since,
    until,
    landed: store.iterations.landedSince(projectId, since, mostLandings).map((row) => ({
      loopId: row.loopId,
      loopName: row.loopName,
      iterationId: row.id,
      commit: row.commit ?? '',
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
    recurringFailures: store.tallies.recurringFailures(projectId, since, mostFailures),
    openProposals: await proposalViews(services, store.proposals.list({ projectId, status: 'pending' })),
    openJudgments: open.length,
    buckets: starts.map((start, index) => {
      const period = periods[index + 1];
      return { start, landed: period?.landing ?? 0, failed: period?.failure ?? 0, costUsd: period?.cost ?? 0 };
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
