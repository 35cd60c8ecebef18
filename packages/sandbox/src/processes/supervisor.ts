import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { describeError, type Environment, UserError } from '@ralphd/contracts';
import type { Exit, Launched, LaunchRequest } from '../launcher.ts';
import { endFamily } from './family.ts';
import { throughPipes } from './piped-output.ts';
import { markerVariable, type ProcessTable, processTable } from './process-table.ts';

export interface Command {
  argv: string[];
  env: Environment;
  cwd: string;
  /** Its output reaches the files through pipes. See `piped-output.ts`. */
  piped?: boolean;
  /** Set for a sandbox that runs `reportStarted` once it stands. */
  sandbox?: {
    /** Whether its outer process holds all the others, and takes them along when it ends. */
    holdsProcesses: boolean;
    /** The error for a sandbox that printed this and never started. */
    explain(output: string): UserError;
  };
}

type Streams = Pick<LaunchRequest, 'stdinFile' | 'stdoutFile' | 'stderrFile'>;

const startedLine = 'ralphd-sandbox-started';

/** Until this shell line, a sandbox's stderr is a pipe to the daemon and the real stderr waits on descriptor 3. */
export const reportStarted = `echo ${startedLine} >&2; exec 2>&3 3>&-`;

/** Starts processes, and sees to it that nothing outlives them. */
export class Supervisor {
  private readonly records: string;
  private readonly boot: string;
  private readonly live = new Set<string>();

  constructor(
    stateDir: string,
    private readonly owner: string,
    private readonly table: ProcessTable = processTable,
  ) {
    this.records = join(stateDir, 'processes');
    this.boot = table.boot();
    mkdirSync(this.records, { recursive: true });
  }

  async start(command: Command, streams: Streams): Promise<Launched> {
    const marker = `${this.owner}.${randomUUID()}`;
    // Named as records are, so that those which a crash leaves are removed with them.
    const pipes = ['stdout', 'stderr'].map((stream) => join(this.records, [stream, 0, 0, marker].join('_')));
    const argv = command.piped ? throughPipes(command, streams, pipes) : command.argv;
    const child = spawnOnFiles({ ...command, argv, env: { ...command.env, [markerVariable]: marker } }, streams);
    const { pid } = child;
    if (pid === undefined) {
      const [error] = await once(child, 'error');
      throw new UserError(
        `A process could not start in ${command.cwd}: ${describeError(error)}.`,
        'Check that the folder exists.',
      );
    }
    const since = this.table.startOf(pid) ?? 0;
    const origin = this.table.originOf?.(pid);
    const holdsProcesses = command.sandbox?.holdsProcesses ?? false;
    // A program can overwrite its environment, marker and all, so its identity is also kept as an empty file's name.
    const record = join(this.records, [this.boot, pid, since, marker].join('_'));
    this.live.add(marker);

    let ending: Promise<void> | undefined;
    const endAll = (): Promise<void> =>
      endFamily(this.table, {
        since,
        origin,
        includes: (info) => info.marker === marker || info.group === pid,
        sandboxPid: holdsProcesses ? pid : undefined,
      }).catch(() => void child.kill('SIGKILL'));
    const end = (): void => {
      ending ??= endAll();
    };

    const exited = once(child, 'exit').then(async ([code]): Promise<Exit> => {
      // A sandbox passes on the signal that ended its program as a shell does.
      const signalled = ending !== undefined && holdsProcesses && (code === 128 + 15 || code === 128 + 9);
      ending ??= holdsProcesses && code !== null && !command.piped ? Promise.resolve() : endAll();
      await ending;
      this.live.delete(marker);
      for (const file of [record, ...pipes]) rmSync(file, { force: true });
      return { code: signalled ? null : code, outOfMemory: false };
    });

    try {
      writeFileSync(record, '');
      if (command.sandbox) await untilStarted(child, command.sandbox.explain);
    } catch (error) {
      end();
      await exited;
      throw error;
    }
    return { exited, end };
  }

  async endLeftovers(): Promise<void> {
    const isLeftover = (marker = ''): boolean => marker.startsWith(`${this.owner}.`) && !this.live.has(marker);
    const records = readdirSync(this.records).filter((name) => isLeftover(name.split('_')[3]));
    await endFamily(this.table, {
      since: 0,
      includes: ({ pid, start, marker }) =>
        isLeftover(marker) || records.some((name) => name.startsWith(`${this.boot}_${pid}_${start}_`)),
    });
    for (const name of records) rmSync(join(this.records, name), { force: true });
  }
}

function spawnOnFiles({ argv: [program = '', ...args], env, cwd, sandbox }: Command, streams: Streams): ChildProcess {
  const files: number[] = [];
  const open = (path: string, flags: string): number => {
    const file = openSync(path, flags, 0o600);
    files.push(file);
    return file;
  };
  try {
    const stdin = open(streams.stdinFile ?? devNull, 'r');
    const stdout = open(streams.stdoutFile, 'a');
    const stderr = open(streams.stderrFile, 'a');
    return spawn(program, args, {
      cwd,
      env: env as NodeJS.ProcessEnv,
      detached: true,
      stdio: sandbox ? [stdin, stdout, 'pipe', stderr] : [stdin, stdout, stderr],
    });
  } finally {
    for (const file of files) closeSync(file);
  }
}

async function untilStarted(child: ChildProcess, explain: (output: string) => UserError): Promise<void> {
  let output = '';
  for await (const text of child.stderr?.setEncoding('utf8').iterator({ destroyOnReturn: false }) ?? []) {
    output += text;
    if (output.includes(startedLine)) break;
  }
  if (!output.includes(startedLine)) throw explain(output.trim());
  child.stderr?.resume();
}
