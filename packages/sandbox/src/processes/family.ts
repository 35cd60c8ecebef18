import { setTimeout as sleep } from 'node:timers/promises';
import type { Origin, ProcessInfo, ProcessTable } from './process-table.ts';

/** The agent CLIs exit within 0.7 s of a TERM. */
export const graceMs = 800;
/** A process that is stuck in the kernel outlives even KILL, and must not hang the loop. */
const giveUpMs = 10_000;
const looksAtUnsteadyTable = 3;

/** Some processes, and with them all their descendants and all that share a session with one of them. */
export interface Family {
  /** No member started before this. */
  since: number;
  origin?: Origin;
  includes(process: ProcessInfo): boolean;
  /** A sandbox's outer process gets no TERM: its end would kill the others before their grace. */
  sandboxPid?: number;
}

/** TERM, a short grace, then KILL. Resolves when the family is gone. */
export async function endFamily(table: ProcessTable, family: Family): Promise<void> {
  const began = performance.now();
  /** Start times by pid: an orphan stays a member though nothing links it to the others any more. */
  const known = new Map<number, number>();
  const includes = (info: ProcessInfo): boolean => known.get(info.pid) === info.start || family.includes(info);
  let emptyLooks = 0;
  let warned = false;

  while (performance.now() - began < giveUpMs) {
    const { processes, steady } = table.list(family.since, family.origin);
    const members = withRelatives(processes, includes);
    if (members.length === 0) {
      if (steady || ++emptyLooks === looksAtUnsteadyTable) return;
      await sleep(1);
      continue;
    }
    const elapsed = performance.now() - began;
    for (const { pid, start } of members) {
      known.set(pid, start);
      if (elapsed >= graceMs) signal(pid, 'SIGKILL');
      // Only once, so that the commands with which a process cleans up can finish.
      else if (!warned && pid !== family.sandboxPid) signal(pid, 'SIGTERM');
    }
    warned = true;
    await sleep(Math.min(2 + elapsed / 2, 40));
  }
}

function withRelatives(processes: ProcessInfo[], includes: (info: ProcessInfo) => boolean): ProcessInfo[] {
  // A daemon that an agent started carries that launch's marker, and must not end itself.
  const ownGroup = processes.find(({ pid }) => pid === process.pid)?.group;
  const others = processes.filter(({ group }) => group !== ownGroup);
  const members = new Set(others.filter(includes));
  for (const member of members) {
    for (const other of others) {
      if (other.parent === member.pid || other.group === member.group) members.add(other);
    }
  }
  return [...members];
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has just exited, or belongs to another user.
  }
}
