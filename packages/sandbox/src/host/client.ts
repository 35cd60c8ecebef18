import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { userProxyEnvironment } from '../environment.ts';
import type { LaunchRequest } from '../launcher.ts';
import type { HostCall, HostCalls, HostMessage } from './protocol.ts';

export interface OpenProxy {
  /** The socket's path, or the port's URL. */
  address: string;
  /** Settles if the helper dies, and with it the launch's network. */
  lost: Promise<void>;
  /** Every refusal has been reported when this resolves. */
  close(): Promise<void>;
}

/** The daemon's side of `sandbox-host.ts`. One helper serves all launches; it starts on demand and ends when idle. */
export class SandboxHost {
  private readonly folder: string;
  private child: ChildProcess | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private lastCallId = 0;
  private readonly calls = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private readonly proxies = new Map<string, { onRefused?(host: string): void; onLost(): void }>();

  constructor(
    private readonly script: string,
    stateDir: string,
    private readonly idleMs = 30_000,
  ) {
    this.folder = join(stateDir, 'proxies');
  }

  /** Opens a proxy that lets this one launch reach the hosts of its policy. */
  async openProxy({ policy, userEnv, onRefusedHost }: LaunchRequest, kind: 'socket' | 'port'): Promise<OpenProxy> {
    const id = randomUUID();
    const lost = new Promise<void>((onLost) => this.proxies.set(id, { onRefused: onRefusedHost, onLost }));
    const close = async (): Promise<void> => {
      if (this.proxies.has(id)) await this.call('closeProxy', id);
      this.proxies.delete(id);
      this.restWhenIdle();
    };
    const port = await this.call('openProxy', id, {
      hosts: policy.access.hosts,
      upstream: userProxyEnvironment(userEnv),
      listen: kind === 'socket' ? { socket: id } : { password: id },
    }).catch(async (error) => {
      await close();
      throw error;
    });
    return { address: kind === 'socket' ? join(this.folder, id) : `http://srt:${id}@127.0.0.1:${port}`, lost, close };
  }

  call<Name extends keyof HostCalls>(name: Name, ...args: Parameters<HostCalls[Name]>): ReturnType<HostCalls[Name]> {
    clearTimeout(this.idleTimer);
    const id = ++this.lastCallId;
    const answer = new Promise((resolve, reject) => this.calls.set(id, { resolve, reject }));
    this.child ??= this.start();
    this.child.send({ id, name, args } satisfies HostCall);
    return answer as ReturnType<HostCalls[Name]>;
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child) return;
    const exited = once(child, 'exit');
    this.forget(child);
    child.kill();
    await exited;
  }

  private start(): ChildProcess {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // It binds sockets by their names in its own folder, because a socket's whole path may be too long to bind.
    const child = fork(this.script, {
      cwd: this.folder,
      env: { PATH: '/usr/bin:/bin' } as unknown as NodeJS.ProcessEnv,
      execArgv: [],
      detached: true,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    child.on('message', (message: HostMessage) => this.receive(message));
    child.on('error', () => this.forget(child));
    child.on('exit', () => this.forget(child));
    return child;
  }

  private receive(message: HostMessage): void {
    if (message.type === 'refused') {
      this.proxies.get(message.proxyId)?.onRefused?.(message.host);
      return;
    }
    const call = this.calls.get(message.id);
    this.calls.delete(message.id);
    if (message.type === 'result') call?.resolve(message.value);
    else
      call?.reject(
        new UserError(
          `The sandbox's helper failed: ${message.message}.`,
          `Check that ${this.folder} can be written.`,
          'preflight',
        ),
      );
    this.restWhenIdle();
  }

  private forget(child: ChildProcess): void {
    if (this.child !== child) return;
    this.child = undefined;
    clearTimeout(this.idleTimer);
    const error = new UserError(
      `The sandbox's helper ${this.script} ended.`,
      "See the daemon's log, or install ralphd again.",
      'preflight',
    );
    for (const call of this.calls.values()) call.reject(error);
    for (const proxy of this.proxies.values()) proxy.onLost();
    this.calls.clear();
    this.proxies.clear();
  }

  private restWhenIdle(): void {
    clearTimeout(this.idleTimer);
    if (this.calls.size > 0 || this.proxies.size > 0) return;
    this.idleTimer = setTimeout(() => void this.close(), this.idleMs).unref();
  }
}
