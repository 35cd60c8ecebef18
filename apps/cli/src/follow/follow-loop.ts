import type { Client } from '@ralphd/client';
import { describeError, exitCodes, hasEnded, type Judgment, type LoopDetail, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { loopSummary } from '../terminal/loop-summary.ts';
import { canAsk, isTerminal, type JsonFlag, print, printJson } from '../terminal/output.ts';
import { printable, printableText } from '../terminal/printable.ts';
import { marks } from '../terminal/wording.ts';
import { plainView, silentView } from './loop-view.ts';
import { eventLines, introduce } from './scrolling-lines.ts';
import { watchLoop } from './watch-loop.ts';

export interface FollowFlags extends JsonFlag {
  /** False with `--no-wait`. */
  wait?: boolean;
}

/** With `--no-wait`, how long a restart of the daemon may take. */
const restartMs = 30_000;

/** Prints a header, a loop's events after a seq until it ends, and its summary. Resolves to the exit code. */
export async function followLoop(
  daemon: Daemon,
  { loopId, after, header }: { loopId: string; after: number; header: string[] },
  flags: FollowFlags,
): Promise<number> {
  let view = flags.json ? silentView : plainView;
  const send = async (request: (client: Client) => Promise<unknown>): Promise<void> => {
    try {
      const running = await daemon.find();
      if (!running) throw new UserError('The daemon is not running.', 'Run `ralphd start`.');
      await request(running.client);
    } catch (error) {
      view.print([`${marks.bad} ${printableText(describeError(error))}`]);
    }
  };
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

  view.print(header);
  if (!flags.json && isTerminal()) {
    const { LiveView } = await import('./live-view.ts');
    const answer = ({ id }: Judgment, answer: string): void =>
      void send((client) => client.answerJudgment({ judgmentId: id, answer }));
    view = new LiveView(canAsk(flags) ? answer : undefined);
  }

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
        const lines = await introduce(client, printable(judgment));
        // Otherwise a wait for the answer would look like a hang.
        if (flags.json && flags.wait !== false) print(lines, process.stderr);
        else view.print(lines);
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
