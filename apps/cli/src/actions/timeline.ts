import type { TimelineItem } from '@ralphd/contracts';
import truncate from 'cli-truncate';
import type { Daemon } from '../daemon/daemon.ts';
import { columns } from '../terminal/layout.ts';
import { colors, report } from '../terminal/output.ts';
import { clock, duration } from '../terminal/wording.ts';
import { inLoop, type LoopInput } from './scope.ts';

const trackWidth = 24;

const strokes: Record<TimelineItem['kind'], string> = {
  role: colors.cyan('█'),
  decision: colors.magenta('◆'),
  judgment: colors.yellow('▒'),
};

export async function showTimeline(daemon: Daemon, input: LoopInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  report(input, await client.getTimeline({ loopId }), (items) =>
    timelineLines(items, Date.now(), process.stdout.columns),
  );
}

/** A row per item, with its bar on one time axis. */
export function timelineLines(items: TimelineItem[], now: number, width?: number): string[] {
  if (items.length === 0) return ['Nothing has happened in this loop yet.'];
  const start = items.reduce((first, item) => Math.min(first, item.startedAt), now);
  const end = items.reduce((last, item) => Math.max(last, item.endedAt ?? now), start + 1);
  const cellOf = (time: number): number =>
    Math.min(trackWidth - 1, Math.floor(((time - start) / (end - start)) * trackWidth));
  const rows = columns(
    items.map(({ kind, label, text, startedAt, endedAt }) => {
      const from = cellOf(startedAt);
      const to = kind === 'decision' ? from : Math.max(from, cellOf(endedAt ?? now));
      const track =
        colors.dim('·'.repeat(from)) +
        strokes[kind].repeat(to - from + 1) +
        colors.dim('·'.repeat(trackWidth - to - 1));
      return [
        colors.dim(clock(startedAt)),
        track,
        label,
        endedAt === null ? 'open' : duration(endedAt - startedAt),
        text,
      ];
    }),
  );
  const lines = items.flatMap(({ group }, index) => {
    const row = `  ${rows[index]}`;
    return [...(group === items[index - 1]?.group ? [] : [colors.bold(group)]), width ? truncate(row, width) : row];
  });
  return [
    ...lines,
    '',
    `${strokes.role} role  ${strokes.decision} Director's decision  ${strokes.judgment} judgment  ${duration(end - start)} in all`,
  ];
}
