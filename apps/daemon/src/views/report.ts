import type { Report } from '@ralphd/contracts';
import { firstLine, plural } from '@ralphd/core';
import { groupBy, sumBy } from 'es-toolkit';
import prettyMs from 'pretty-ms';
import type { Services } from '../services.ts';
import { startOfHour } from '../store/index.ts';
import { dollars, inert, section } from './markdown.ts';
import { proposalViews } from './proposal.ts';

const hourMs = 3_600_000;
const mostLandings = 200;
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
    waitingOnPeopleMs: sumBy(
      judgments,
      ({ createdAt, answeredAt }) => (answeredAt ?? until) - Math.max(createdAt, since),
    ),
    recurringFailures: failures
      .map(([cause, rows]) => ({ cause, count: total('failure', rows) }))
      .sort((a, b) => b.count - a.count)
      .slice(0, 10),
    openProposals: await proposalViews(services, store.proposals.list({ projectId, status: 'pending' })),
    openJudgments: judgments.filter(({ answeredAt }) => answeredAt === null).length,
    buckets: starts.map((start) => {
      const rows = byBucket[start] ?? [];
      return { start, landed: total('landing', rows), failed: total('failure', rows), costUsd: total('cost', rows) };
    }),
  };
  return { ...report, markdown: asMarkdown(project.name, report) };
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

function asMarkdown(name: string, report: Omit<Report, 'markdown'>): string {
  const { landings, iterations, firstTryRate, openJudgments } = report;
  const more = landings > report.landed.length ? [`- and ${landings - report.landed.length} more`] : [];
  return `${[
    `# ${inert(name)} since ${new Date(report.since).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`,
    '',
    `- Landed: ${landings}, in ${plural(iterations, 'iteration')}`,
    `- First-try rate: ${firstTryRate === null ? 'no task has finished' : `${Math.round(firstTryRate * 100)}%`}`,
    `- Cost: ${dollars(report.costUsd)}; per landing: ${dollars(report.costPerLandingUsd)}`,
    `- Waiting on people: ${prettyMs(report.waitingOnPeopleMs, { secondsDecimalDigits: 0 })}, with ${plural(openJudgments, 'judgment')} still open`,
    ...section('What landed', [
      ...report.landed.map(
        ({ commit, title, loopName, verification }) =>
          `- \`${commit.slice(0, 7)}\` ${inert(title)} (${inert(loopName)}, ${verification})`,
      ),
      ...more,
    ]),
    ...section(
      'Recurring failures',
      report.recurringFailures.map(({ cause, count }) => `- ${count} × ${inert(cause)}`),
    ),
    ...section(
      'Open proposals',
      report.openProposals.map(({ id, title, category }) => `- ${id}: ${inert(title)} (${inert(category)})`),
    ),
  ].join('\n')}\n`;
}
