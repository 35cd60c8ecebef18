import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { Variables } from './environment.ts';
import { shellWord } from './paths.ts';

const idleMs = 10_000;
const mostIdle = 8;

export interface ShellCommand {
  argv: string[];
  cwd: string;
  env: Variables;
  input?: string | Buffer;
  timeoutMs: number;
}

export interface ShellOutcome {
  code: number;
  stdout: Buffer;
  stderr: string;
}

const idle = new Set<Shell>();

/**
 * Runs a command from a small shell that stays around. Forking the daemon itself blocks it for longer than most git
 * commands take, and for longer still as it grows.
 */
export function runInShell(command: ShellCommand): Promise<ShellOutcome> {
  const [shell = new Shell()] = idle;
  return shell.run(command);
}

/** A format with which `printf` writes exactly these bytes. */
const printfFormat = (bytes: Buffer): string =>
  `'${bytes.toString('latin1').replace(/[^\w/. ]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}'`;

function scriptOf({ argv, cwd, env, input }: ShellCommand, mark: string): string {
  const variables = Object.entries(env).filter(([name, value]) => value !== undefined && /^[A-Za-z_]\w*$/.test(name));
  const exported = variables.map(([name, value = '']) => `${name}=${shellWord(value)}`).join(' ');
  const feed = input === undefined ? '' : `printf ${printfFormat(Buffer.from(input))} |`;
  const run = `cd -P ${shellWord(cwd)} || exit 126; export ${exported}; ${feed} exec ${argv.map(shellWord).join(' ')}`;
  if (run.includes('\0')) throw new Error(`${argv[0]} can't be given a NUL character.`);
  return `{ complaint=$(exec 2>&1 >&3 3>&- </dev/null; ${run}); } 3>&1; printf '${mark}%s %s${mark}.' "$?" "$complaint"\n`;
}

class Shell {
  // In a process group of its own, so that a timeout can end the command with it.
  private readonly child: ChildProcessByStdio<Writable, Readable, null> = spawn('/bin/sh', [], {
    cwd: '/',
    env: {} as NodeJS.ProcessEnv,
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
  });
  private readonly chunks: AsyncIterator<Buffer> = this.child.stdout[Symbol.asyncIterator]();
  private idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    for (const emitter of [this.child, this.child.stdin]) emitter.on('error', () => this.end());
    this.child.once('exit', () => this.end());
    this.child.unref();
    (this.child.stdin as Socket).unref();
  }

  async run(command: ShellCommand): Promise<ShellOutcome> {
    const mark = randomUUID();
    const script = scriptOf(command, mark);
    idle.delete(this);
    clearTimeout(this.idleTimer);
    const timer = setTimeout(() => this.child.pid && process.kill(-this.child.pid, 'SIGKILL'), command.timeoutMs);
    (this.child.stdout as Socket).ref();
    this.child.stdin.write(script);
    const output = await this.readUntil(`${mark}.`);
    clearTimeout(timer);
    if (!output) return { code: -1, stdout: Buffer.alloc(0), stderr: 'It was ended before it finished.' };

    this.rest();
    const end = output.indexOf(mark);
    const [code, ...complaint] = output.toString('utf8', end + mark.length, output.length - mark.length - 1).split(' ');
    return { code: Number(code), stdout: output.subarray(0, end), stderr: complaint.join(' ') };
  }

  private async readUntil(ending: string): Promise<Buffer | null> {
    const parts: Buffer[] = [];
    for (let tail = ''; tail !== ending; ) {
      const chunk = await this.chunks.next();
      if (chunk.done) return null;
      parts.push(chunk.value);
      tail = (tail + chunk.value.subarray(-ending.length).toString('latin1')).slice(-ending.length);
    }
    return Buffer.concat(parts);
  }

  private rest(): void {
    (this.child.stdout as Socket).unref();
    this.idleTimer = setTimeout(() => this.end(), idle.size < mostIdle ? idleMs : 0).unref();
    idle.add(this);
  }

  private end(): void {
    idle.delete(this);
    this.child.stdin.end();
  }
}
