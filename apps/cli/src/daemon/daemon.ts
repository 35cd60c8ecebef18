import { readFileSync } from 'node:fs';
import { type Client, type Connection, createClient } from '@ralphd/client';
import { type Environment, type Output, UserError } from '@ralphd/contracts';
import { type DaemonAddress, type DataFolder, dataFolder } from '@ralphd/contracts/data-folder';
import { httpFetch } from './http-fetch.ts';
import { until } from './until.ts';

const patienceMs = 30_000;

export interface RunningDaemon {
  address: DaemonAddress;
  connection: Connection;
  client: Client;
  /** What it said when it was found. */
  status: Output<'getStatus', never>;
}

/** Finds, starts and stops the daemon of one data folder. */
export class Daemon {
  readonly folder: DataFolder;
  readonly env: Environment;

  constructor(
    /** The path of the daemon's bundle. */
    readonly entry: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.folder = dataFolder(env);
    this.env = env as Environment;
  }

  /** Null when it is stopped, which an address left by a crash doesn't hide. */
  async find(): Promise<RunningDaemon | null> {
    const found = this.readAddress();
    if (!found || !isAlive(found.address.pid)) return null;
    const { address, token } = found;
    const connection = { url: address.url, token, fetch: httpFetch };
    const client = createClient(connection);
    const signal = AbortSignal.timeout(patienceMs);
    try {
      return { address, connection, client, status: await client.getStatus({}, signal) };
    } catch (error) {
      if (signal.aborted) throw this.fault(`The daemon (pid ${address.pid}) does not answer.`);
      // Nothing listens there, or something else does by now.
      if (error instanceof UserError || error instanceof SyntaxError) return null;
      throw error;
    }
  }

  /** Starts it unless it runs, and resolves once it serves. */
  async ensure(env: Environment = this.env): Promise<RunningDaemon> {
    const running = await this.find();
    if (running) return running;
    const { launchDetached } = await import('./launch.ts');
    // After `already-running`, the daemon that holds the lock may be on its way up or on its way down.
    const started = await until(patienceMs, async () => {
      await launchDetached(this.entry, this.folder, env);
      return until(2000, () => this.find());
    });
    if (!started) throw this.fault(`A daemon holds ${this.folder.home}, but does not answer.`);
    return started;
  }

  async connect(): Promise<Client> {
    return (await this.ensure()).client;
  }

  /** Resolves once the process is gone, to where it was. Null when it was not running. */
  async stop(): Promise<DaemonAddress | null> {
    const running = await this.find();
    if (!running) return null;
    const { pid } = running.address;
    await running.client.shutDown({});
    if (await until(patienceMs, () => !isAlive(pid))) return running.address;
    throw this.fault(`The daemon (pid ${pid}) was told to stop, but still runs.`);
  }

  private readAddress(): { address: DaemonAddress; token: string } | null {
    try {
      const address = JSON.parse(readFileSync(this.folder.addressFile, 'utf8')) as DaemonAddress;
      return { address, token: readFileSync(this.folder.tokenFile, 'utf8').trim() };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EACCES') return null;
      throw new UserError(
        `You may not read ${this.folder.home}.`,
        'Set RALPHD_HOME to a folder of your own.',
        'unreachable',
      );
    }
  }

  private fault(message: string): UserError {
    return new UserError(message, `Its log is ${this.folder.logFile}.`, 'unreachable');
  }
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container whose first process reaps nothing, an ended daemon stays as a zombie.
    return process.platform !== 'linux' || !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
