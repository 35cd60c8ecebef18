import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';

/** Every launch sets this, and what it starts inherits it. */
export const markerVariable = 'RALPHD_LAUNCH';

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** The session on Linux, the process group on macOS. */
  group: number;
  /** With the pid, it identifies a process until the machine restarts. */
  start: number;
  marker: string | undefined;
}

interface ProcessListing {
  processes: ProcessInfo[];
  /** False if a process was forking away or changing its program, so that another look may find more. */
  steady: boolean;
}

/** A family's first process, and how many the machine had started by then. */
export interface Origin {
  pid: number;
  forks: number;
}

export interface ProcessTable {
  /** Differs after a restart of the machine, wherever start times begin again from zero. */
  boot(): string;
  startOf(pid: number): number | undefined;
  /** The living processes that started at or after `since`. */
  list(since: number, origin?: Origin): ProcessListing;
  /** Take it just after a process has started, to make `list` cheaper for its family. */
  originOf?(pid: number): Origin;
}

const statBuffer = Buffer.alloc(1024);

/** Runs for every process after every launch, so it reads into one buffer. */
function readStat(pid: number): (Omit<ProcessInfo, 'marker'> & { living: boolean }) | undefined {
  const text = unlessGone(() => {
    const file = openSync(`/proc/${pid}/stat`, 'r');
    try {
      return statBuffer.toString('latin1', 0, readSync(file, statBuffer));
    } finally {
      closeSync(file);
    }
  });
  if (!text) return undefined;
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', 20);
  const [parent, group, threads, start] = [
    Number(fields[1]),
    Number(fields[3]),
    Number(fields[17]),
    Number(fields[19]),
  ];
  return { pid, parent, group, start, living: fields[0] !== 'Z' || threads > 1 };
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function markerIn(text: string | undefined): string | undefined {
  return text?.match(new RegExp(`(?:^|[\\0 ])${markerVariable}=([\\w.-]+)`))?.[1];
}

function numberIn(file: string, pattern: RegExp): number {
  return Number(pattern.exec(unlessGone(() => readFileSync(file, 'latin1')) ?? '')?.[1]);
}

const countForks = (): number => numberIn('/proc/stat', /^processes (\d+)/m);

/** Pids only grow until they wrap around. Until then no lower one is the family's, and most processes need no look. */
function mayHaveWrapped({ pid, forks }: Origin): boolean {
  const lastPid = numberIn('/proc/loadavg', /(\d+)\s*$/);
  const mostPids = numberIn('/proc/sys/kernel/pid_max', /(\d+)/);
  return !(forks > 0 && lastPid >= pid && countForks() - forks < mostPids / 4);
}

const procTable: ProcessTable = {
  boot: () => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim(),
  startOf: (pid) => readStat(pid)?.start,
  originOf: (pid) => ({ pid, forks: countForks() }),
  list(since, origin) {
    const listing: ProcessListing = { processes: [], steady: true };
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    const lowest = origin && !mayHaveWrapped(origin) ? origin.pid : 0;
    for (const pid of pids.filter((each) => each >= lowest)) {
      const stat = readStat(pid);
      const isKernelThread = stat?.parent === 2 && stat.group === 0;
      if (stat && (stat.start < since || isKernelThread)) continue;
      const environ = stat?.living ? unlessGone(() => readFileSync(`/proc/${pid}/environ`, 'latin1')) : '';
      if (environ === '') listing.steady = false;
      if (stat?.living) listing.processes.push({ ...stat, marker: markerIn(environ) });
    }
    return listing;
  },
};

function ps(...selection: string[]): ProcessInfo[] {
  const withEnvironment = process.platform === 'darwin' ? '-E' : 'e';
  const columns = ['pid=', 'ppid=', 'pgid=', 'state=', 'lstart=', 'command='].flatMap((column) => ['-o', column]);
  const output = execFileSync('/bin/ps', [...selection, '-ww', withEnvironment, ...columns], {
    encoding: 'latin1',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w{3} \w{3} [ \d]\d [\d:]{8} \d{4})(.*)$/gm)].map(
    ([, pid, parent, group, start, command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      start: Date.parse(`${start} UTC`),
      marker: markerIn(command),
    }),
  );
}

export const psTable: ProcessTable = {
  boot: () => 'wall-clock',
  startOf: (pid) => unlessGone(() => ps('-p', String(pid)))?.[0]?.start,
  list: (since) => ({ processes: ps('-A').filter(({ start }) => start >= since), steady: true }),
};

export const processTable: ProcessTable = process.platform === 'linux' ? procTable : psTable;
