import type { Client } from '@ralphd/client';
import {
  describeError,
  exitCodes,
  hasEnded,
  type Judgment,
  type LoopDetail,
  type StateEvent,
  UserError,
} from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { judgmentLines, planOutline } from '../terminal/decisions.ts';
import { indent } from '../terminal/layout.ts';
import { loopSummary } from '../terminal/loop-summary.ts';
import { canAsk, colors, isTerminal, type JsonFlag, print, printJson } from '../terminal/output.ts';
import { printable, printableText } from '../terminal/printable.ts';
import { clock, marks } from '../terminal/wording.ts';
import { type LoopView, plainView, silentView } from './loop-view.ts';
import { watchLoop } from './watch-loop.ts';

export interface FollowFlags extends JsonFlag {
  /** False with `--no-wait`. */
  wait?: boolean;
}

/** With `--no-wait`, how long a restart of the daemon may take. */
const restartMs = 30_000;

/** Shows a loop's events after a seq until it ends, then its summary. Resolves to the exit code. */
export async function followLoop(daemon: Daemon, loopId: string, after: number, flags: FollowFlags): Promise<number> {
  const send = async (request: (client: Client) => Promise<unknown>): Promise<void> => {
    try {
      const running = await daemon.find();
      if (!running) throw new UserError('The daemon is not running.', 'Run `ralphd start`.');
      await request(running.client);
    } catch (error) {
      view.print([`${marks.bad} ${printableText(describeError(error))}`]);
    }
  };
  const view = await openView(flags, ({ id }, answer) =>
    send((client) => client.answerJudgment({ judgmentId: id, answer })),
  );
  const shown = new Set<number>();
  let interrupts = 0;
  let lost = false;

  process.on('SIGINT', () => {
    interrupts += 1;
    if (lost || interrupts > 2) {
      view.close?.();
      process.exit(exitCodes.interrupted);
    }
    const now = interrupts > 1;
    view.print([
      now ? 'Stopping now. The work is kept.' : 'Stopping after this iteration. Press Ctrl-C again to stop now.',
    ]);
    void send((client) => client.stopLoop({ loopId, now }));
  });

  async function untilOver(): Promise<{ client: Client; loop: LoopDetail }> {
    const onLanes = (lanes: LoopDetail['lanes']): void => view.updateLanes?.(printable(lanes));
    for await (const sighting of watchLoop(daemon, loopId, { after, onLanes })) {
      if (lost !== (sighting.type === 'lost')) {
        lost = !lost;
        view.print([
          lost
            ? `${marks.attention} Lost the daemon. The loop goes on after \`ralphd start\`.`
            : `${marks.good} The daemon is back.`,
        ]);
      }
      if (sighting.type === 'lost') {
        view.update?.(null, []);
        if (flags.wait === false && Date.now() - sighting.since > restartMs) break;
        continue;
      }
      const { client, loop, events, judgments } = sighting;
      view.print(printable(events).flatMap(eventLines));
      for (const judgment of judgments.filter(({ id }) => !shown.has(id))) {
        shown.add(judgment.id);
        view.print(await introduce(client, printable(judgment)));
      }
      view.update?.(printable(loop), printable(judgments));
      if (hasEnded(loop.state) || (flags.wait === false && loop.exitCode !== null)) return sighting;
    }
    throw new UserError(
      'The daemon has not come back.',
      `Run \`ralphd loop attach ${loopId}\` to go on.`,
      'unreachable',
    );
  }

  const { client, loop } = await untilOver().finally(() => view.close?.());
  if (flags.json) printJson(loop);
  else print(loopSummary(printable(loop), printable(await client.listIterations({ loopId, limit: 200 }))));
  return interrupts > 1 ? exitCodes.interrupted : (loop.exitCode ?? exitCodes.workLeft);
}

async function openView(flags: FollowFlags, onAnswer: (judgment: Judgment, answer: string) => void): Promise<LoopView> {
  if (flags.json) return silentView;
  if (!isTerminal()) return plainView;
  const { LiveView } = await import('./live-view.ts');
  return new LiveView(canAsk(flags) ? onAnswer : undefined);
}

function eventLines({ at, level, text }: StateEvent): string[] {
  if (level === 'quiet') return [];
  const [first, ...rest] = text.split('\n');
  const mark = level === 'info' ? colors.dim('·') : marks[level];
  return [`${colors.dim(clock(at))} ${mark} ${first}`, ...indent(rest.join('\n'), ' '.repeat(11))];
}

async function introduce(client: Client, judgment: Judgment): Promise<string[]> {
  const { id, loopId, kind, hasDiff } = judgment;
  // The question stands without its outline, if the daemon goes away just now.
  const review = kind === 'plan' ? await client.getPlan({ loopId }).catch(() => null) : null;
  const hints = [
    kind === 'plan' && `Read all of it: ralphd plan show ${loopId}`,
    hasDiff && `See the work: ralphd judgment show ${id}`,
    `Answer in the dashboard, or with: ralphd judgment answer ${id} "TEXT"`,
  ];
  return [
    '',
    ...judgmentLines(judgment, review ? planOutline(printable(review.plan)) : []),
    ...hints.flatMap((hint) => (hint ? [`  ${colors.dim(hint)}`] : [])),
    '',
  ];
}
