import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { inTurn } from '../in-turn.ts';
import { type Git, GitError } from './git.ts';

const idleMs = 10_000;

interface Reply {
  line(): Promise<string>;
  bytes(count: number): Promise<Buffer>;
}

/**
 * One git process that answers many requests, since starting git costs more than most answers.
 * It starts on demand, ends when idle or on a failure, and never keeps Node alive.
 */
export class Batch {
  private process: BatchProcess | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly git: Git,
    private readonly args: string[],
  ) {}

  ask<T>(request: string | Buffer, read: (reply: Reply) => Promise<T>): Promise<T> {
    return inTurn(this, async () => {
      clearTimeout(this.idleTimer);
      if (!this.process?.running) this.process = new BatchProcess(this.git, this.args);
      const process = this.process;
      try {
        process.send(request);
        const answer = await read(process);
        process.rest();
        this.idleTimer = setTimeout(() => process.end(), idleMs).unref();
        return answer;
      } catch (error) {
        process.end();
        throw error;
      }
    });
  }
}

class BatchProcess implements Reply {
  running = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly chunks: AsyncIterator<Buffer>;
  private readonly closed: Promise<void>;
  private unread: Buffer = Buffer.alloc(0);
  private complaint = '';

  constructor(
    git: Git,
    private readonly args: string[],
  ) {
    this.child = spawn('git', args, { cwd: git.cwd, env: git.env });
    this.chunks = this.child.stdout[Symbol.asyncIterator]();
    this.closed = new Promise((resolve) => this.child.once('close', () => resolve()));
    const complain = (cause: Buffer | Error): void => {
      this.complaint += String(cause);
    };
    for (const emitter of [this.child, this.child.stdin]) emitter.on('error', complain);
    this.child.stderr.on('data', complain);
    this.child.once('exit', () => this.end());
  }

  send(request: string | Buffer): void {
    this.complaint = '';
    for (const handle of this.handles()) handle.ref();
    this.child.stdin.write(request);
  }

  rest(): void {
    for (const handle of this.handles()) handle.unref();
  }

  end(): void {
    this.running = false;
    this.child.stdin.end();
  }

  async line(): Promise<string> {
    while (!this.unread.includes('\n')) await this.fill(this.unread.length + 1);
    return (await this.bytes(this.unread.indexOf('\n') + 1)).toString().trimEnd();
  }

  async bytes(count: number): Promise<Buffer> {
    if (this.unread.length < count) await this.fill(count);
    const bytes = this.unread.subarray(0, count);
    this.unread = this.unread.subarray(count);
    return bytes;
  }

  private async fill(count: number): Promise<void> {
    const parts = [this.unread];
    for (let length = this.unread.length; length < count; ) {
      const chunk = await this.chunks.next();
      if (chunk.done) {
        await this.closed;
        throw new GitError(this.args, this.complaint.trim());
      }
      parts.push(chunk.value);
      length += chunk.value.length;
    }
    this.unread = Buffer.concat(parts);
  }

  private handles(): { ref(): void; unref(): void }[] {
    const { stdin, stdout, stderr } = this.child;
    return [this.child, ...([stdin, stdout, stderr] as Socket[])];
  }
}
