import type { Report } from '@ralphd/contracts';
import { firstLine, plural } from '@ralphd/core';
import prettyMs from 'pretty-ms';
import type { JudgmentRow, LoopRow } from '../store/index.ts';
import { dollars, inert, section } from './markdown.ts';

/** The figures, then what needs a person, then what happened: the order in which it is read in the morning. */
export function reportMarkdown(
  name: string,
  report: Omit<Report, 'markdown'>,
  loops: LoopRow[],
  open: JudgmentRow[],
): string {
  const { landings, landed, iterations, firstTryRate, openJudgments } = report;
  const since = new Date(report.since).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const waited = prettyMs(report.waitingOnPeopleMs, { secondsDecimalDigits: 0 });
  return `${[
    `# ${inert(name)} since ${since}`,
    '',
    `- Landed: ${landings}, in ${plural(iterations, 'iteration')}`,
    `- First-try rate: ${firstTryRate === null ? 'no task has finished' : `${Math.round(firstTryRate * 100)}%`}`,
    `- Cost: ${dollars(report.costUsd)}; per landing: ${dollars(report.costPerLandingUsd)}`,
    `- Waiting on people: ${waited}, with ${plural(openJudgments, 'judgment')} still open`,
    ...section(
      'Needs you',
      open.map(({ id, question }) => `- Judgment ${id}: ${inert(firstLine(question, 200))}`),
    ),
    ...section('Loops', loops.map(loopLine)),
    ...section('What landed', [
      ...landed.map(
        ({ commit, title, loopName, verification }) =>
          `- \`${commit.slice(0, 7)}\` ${inert(title)} (${inert(loopName)}, ${verification})`,
      ),
      ...(landings > landed.length ? [`- and ${landings - landed.length} more`] : []),
    ]),
    ...section(
      'Recurring failures',
      report.recurringFailures.map(({ cause, count }) => `- ${count} × ${inert(cause)}`),
    ),
    ...section(
      'Open proposals',
      report.openProposals.map(({ id, title, category }) => `- Proposal ${id}: ${inert(title)} (${inert(category)})`),
    ),
  ].join('\n')}\n`;
}

function loopLine({ name, state, unmerged, reason }: LoopRow): string {
  return `- ${inert(name)}: ${state}${unmerged ? ', not merged' : ''}. ${inert(firstLine(reason, 200))}`.trimEnd();
}
