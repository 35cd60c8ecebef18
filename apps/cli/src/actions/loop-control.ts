import { hasEnded, type LoopDetail } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { until } from '../daemon/until.ts';
import { report, reportDone } from '../terminal/output.ts';
import { badge } from '../terminal/wording.ts';
import { inLoop, type LoopInput } from './scope.ts';

const stopMs = 30_000;

export function stateLine({ name, state, reason }: LoopDetail): string {
  return `${name}: ${badge(state)}${reason && `. ${reason}`}`;
}

export async function pauseLoop(daemon: Daemon, input: LoopInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  report(input, await client.pauseLoop({ loopId }), (loop) => [
    stateLine(loop),
    `Go on with \`ralphd loop resume ${loopId}\`.`,
  ]);
}

export async function stopLoop(daemon: Daemon, input: LoopInput & { now?: boolean }): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  await client.stopLoop({ loopId, now: input.now });
  if (input.now) await until(stopMs, async () => hasEnded((await client.getLoop({ loopId })).state));
  report(input, await client.getLoop({ loopId }), stateLine);
}

export async function steerLoop(daemon: Daemon, input: LoopInput & { text: string; now?: boolean }): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  const note = await client.steerLoop({ loopId, text: input.text, now: input.now });
  report(input, note, () => `Noted for the next iteration. \`ralphd loop show ${loopId}\` says when it is delivered.`);
}

export async function rewindLoop(daemon: Daemon, input: LoopInput & { to: number }): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  reportDone(input, await client.rewindLoop({ loopId, iteration: input.to }));
}

export async function mergeLoop(daemon: Daemon, input: LoopInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  reportDone(input, await client.mergeLoop({ loopId, env: daemon.env }));
}

export async function openPullRequest(daemon: Daemon, input: LoopInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  report(input, await client.openPullRequest({ loopId, env: daemon.env }), ({ url }) => url);
}

export async function removeLoop(daemon: Daemon, input: LoopInput & { force?: boolean }): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  reportDone(input, await client.removeLoop({ loopId, force: input.force }));
}
