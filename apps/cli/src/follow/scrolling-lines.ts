import type { Client } from '@ralphd/client';
import type { Judgment, StateEvent } from '@ralphd/contracts';
import { judgmentLines, planOutline } from '../terminal/decisions.ts';
import { indent } from '../terminal/layout.ts';
import { colors } from '../terminal/output.ts';
import { printable } from '../terminal/printable.ts';
import { clock, marks } from '../terminal/wording.ts';

export function eventLines({ at, level, text }: StateEvent): string[] {
  if (level === 'quiet') return [];
  const [first, ...rest] = text.split('\n');
  const mark = level === 'info' ? colors.dim('·') : marks[level];
  return [`${colors.dim(clock(at))} ${mark} ${first}`, ...indent(rest.join('\n'), ' '.repeat(11))];
}

export async function introduce(client: Client, judgment: Judgment): Promise<string[]> {
  const { id, loopId, kind, hasDiff } = judgment;
  // The question stands without its outline, if the daemon goes away just now.
  const review = kind === 'plan' ? await client.getPlan({ loopId }).catch(() => null) : null;
  const hints = [
    kind === 'plan' && `Read all of it: ralphd plan show ${loopId}`,
    hasDiff && `See the work: ralphd judgment show ${id}`,
    kind === 'plan'
      ? `Answer in the dashboard, or with: ralphd plan approve ${loopId}, or ralphd plan revise "CHANGES" ${loopId}`
      : `Answer in the dashboard, or with: ralphd judgment answer ${id} "TEXT"`,
  ];
  return [
    '',
    ...judgmentLines(judgment, review ? planOutline(printable(review.plan)) : []),
    ...hints.flatMap((hint) => (hint ? [`  ${colors.dim(hint)}`] : [])),
    '',
  ];
}
