import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Client, createClient } from '@ralphd/client';
import { type Environment, hasEnded, type Judgment, type LoopDetail, type LoopRequest, links } from '@ralphd/contracts';
import { type DaemonAddress, dataFolder } from '@ralphd/contracts/data-folder';
import { scratchFolder } from '@ralphd/testkit';
import { execa, type ResultPromise } from 'execa';
import { builtCommand } from './built-command.ts';
import { isAlive } from './processes.ts';
import { until } from './until.ts';

/** One daemon from `dist`, with a home, a data folder and a port of its own, and nothing of this machine's environment. */
export class Ralphd {
  readonly env: Environment;
  readonly home: string;
  api!: Client;
  url = '';
  token = '';
  pid = 0;

  constructor(env: Environment = {}) {
    const path = [dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(':');
    const home = env.HOME ?? scratchFolder();
    this.env = {
      HOME: home,
      PATH: path,
      LANG: 'C.UTF-8',
      SHELL: '/bin/sh',
      RALPHD_HOME: join(home, 'data'),
      RALPHD_PORT: '0',
      ...env,
    };
    this.home = dataFolder(this.env).home;
  }

  get signInLink(): string {
    return this.url + links.signIn(this.token);
  }

  /** Runs the command line in a folder. It never rejects; `all` has both streams. */
  cli(cwd: string, args: string[], env: Environment = {}): ResultPromise<{ reject: false; all: true }> {
    return execa(process.execPath, [builtCommand, ...args], {
      cwd,
      env: { ...this.env, ...env },
      extendEnv: false,
      reject: false,
      all: true,
      input: '',
    });
  }

  /** A restart keeps the port, as a user's does. */
  async start(): Promise<this> {
    const { exitCode, all } = await this.cli(this.env.HOME ?? '/', ['start']);
    if (exitCode !== 0) throw new Error(`The daemon did not start: ${all}`);
    const { addressFile, tokenFile } = dataFolder(this.env);
    const { pid, port, url } = JSON.parse(readFileSync(addressFile, 'utf8')) as DaemonAddress;
    Object.assign(this, { pid, url, token: readFileSync(tokenFile, 'utf8') });
    this.env.RALPHD_PORT = String(port);
    this.api = createClient(this);
    return this;
  }

  stop(): Promise<void> {
    return this.end('SIGTERM');
  }

  kill(): Promise<void> {
    return this.end('SIGKILL');
  }

  /** What the daemon wrote to its own log, which is nothing while all is well. */
  log(): string {
    const { logFile } = dataFolder(this.env);
    return existsSync(logFile) ? readFileSync(logFile, 'utf8') : '';
  }

  /** Starts a loop with the caller's environment, as the command line does. */
  begin(request: LoopRequest): Promise<LoopDetail> {
    return this.api.startLoop({ env: this.env, ...request });
  }

  /** Starts a loop, and waits until it has ended or only a person can move it on. */
  async run(request: LoopRequest): Promise<LoopDetail> {
    return this.settled((await this.begin(request)).id);
  }

  settled(loopId: string): Promise<LoopDetail> {
    return this.loopWhen(loopId, 'to settle', ({ exitCode }) => exitCode !== null);
  }

  ended(loopId: string): Promise<LoopDetail> {
    return this.loopWhen(loopId, 'to end', ({ state }) => hasEnded(state));
  }

  /** A wait that runs out says what the loop was doing instead. */
  async loopWhen(
    loopId: string,
    what: string,
    holds: (loop: LoopDetail) => boolean,
    timeoutMs?: number,
  ): Promise<LoopDetail> {
    const read = async (): Promise<LoopDetail | false> => {
      const loop = await this.api.getLoop({ loopId });
      return holds(loop) && loop;
    };
    return until(`the loop ${what}`, read, timeoutMs).catch(async (error: Error) => {
      throw new Error([error.message, ...(await this.events(loopId)).slice(-30), this.log()].join('\n'));
    });
  }

  /** The loop's first open judgment, once it has one. */
  judgment(loopId: string): Promise<Judgment> {
    return until('a judgment', async () => (await this.api.listJudgments({ loopId }))[0]);
  }

  async events(loopId: string): Promise<string[]> {
    return (await this.api.listEvents({ loopId, limit: 1000 })).map(({ text }) => text);
  }

  private async end(signal: NodeJS.Signals): Promise<void> {
    if (this.pid === 0 || !isAlive(this.pid)) return;
    process.kill(this.pid, signal);
    await until('the daemon to exit', () => !isAlive(this.pid));
  }
}
