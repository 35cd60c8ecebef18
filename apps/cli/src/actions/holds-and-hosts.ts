import type { Daemon } from '../daemon/daemon.ts';
import { table } from '../terminal/layout.ts';
import { type JsonFlag, report, reportDone } from '../terminal/output.ts';
import { ago, duration } from '../terminal/wording.ts';
import type { IdInput } from './scope.ts';

export async function listHolds(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const client = await daemon.connect();
  report(flags, (await client.getInbox({})).holds, (holds) => {
    const rows = holds.map(({ id, agent, kind, until, message, fix }) => [
      String(id),
      agent,
      kind,
      until === null ? 'when released' : `in ${duration(until - Date.now())}`,
      `${message} ${fix}`,
    ]);
    return table(['ID', 'AGENT', 'KIND', 'NEXT TRY', 'WHY'], rows, 'No agent is on hold.');
  });
}

export async function releaseHold(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  reportDone(input, await client.releaseHold({ holdId: input.id }));
}

export async function listHosts(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const client = await daemon.connect();
  report(flags, (await client.getInbox({})).refusedHosts, (hosts) => {
    const rows = hosts.map(({ id, host, projectName, createdAt }) => [String(id), host, projectName, ago(createdAt)]);
    return table(['ID', 'HOST', 'PROJECT', 'REFUSED'], rows, 'No refused host waits for you.');
  });
}

export async function allowHost(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  reportDone(input, await client.decideHost({ hostId: input.id, allow: true }));
}

export async function dismissHost(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  reportDone(input, await client.decideHost({ hostId: input.id, allow: false }));
}
