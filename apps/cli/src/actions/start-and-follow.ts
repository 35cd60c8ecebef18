import { type Client, PreflightError } from '@ralphd/client';
import { type LoopDetail, type LoopRequest, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { type FollowFlags, followLoop } from '../follow/follow-loop.ts';
import { checklist } from '../terminal/checklist.ts';
import { Interrupted } from '../terminal/failure.ts';
import { loopHeader } from '../terminal/loop-summary.ts';
import { canAsk, print, report } from '../terminal/output.ts';
import { printable } from '../terminal/printable.ts';
import { offerRemedies } from './preflight.ts';

export interface ViewFlags extends FollowFlags {
  detach?: boolean;
}

type Start = (client: Client) => Promise<LoopDetail>;

/** Resolves to the exit code. `request` is also what a red preflight is mended for. */
export async function startAndFollow(
  daemon: Daemon,
  flags: ViewFlags,
  request: LoopRequest,
  start: Start = (client) => client.startLoop(request),
): Promise<number> {
  const { client, address } = await daemon.ensure();
  const offered = new Set<string>();
  let loop: LoopDetail | undefined;
  while (!loop) {
    try {
      loop = await startUnlessInterrupted(client, start);
    } catch (error) {
      if (!(error instanceof PreflightError)) throw error;
      print([...checklist(printable(error.items)), ''], process.stderr);
      const mended = canAsk(flags) && (await offerRemedies(client, request, error.items, offered));
      if (!mended) throw new UserError('Preflight failed, so no loop was started.', '', 'preflight');
    }
  }
  const header = loopHeader(printable(loop), address.url);
  if (!flags.detach) return followLoop(daemon, { loopId: loop.id, after: 0, header: [...header, ''] }, flags);
  if (!flags.json) print(header, process.stderr);
  report(flags, loop, ({ id }) => id);
  return 0;
}

/** The daemon starts the loop even if this process has gone, so a Ctrl-C during preflight waits to stop it. */
async function startUnlessInterrupted(client: Client, start: Start): Promise<LoopDetail> {
  let interrupted = false;
  const interrupt = (): void => {
    interrupted = true;
    print('Stopping as soon as preflight has ended.', process.stderr);
  };
  process.once('SIGINT', interrupt);
  const loop = await start(client).finally(() => process.off('SIGINT', interrupt));
  if (!interrupted) return loop;
  await client.stopLoop({ loopId: loop.id, now: true });
  throw new Interrupted();
}
