import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** How the daemon and the command line find each other. */
export interface DataFolder {
  home: string;
  /** Holds a `DaemonAddress` as JSON from the moment that the daemon serves. A crash leaves it behind. */
  addressFile: string;
  tokenFile: string;
  logFile: string;
}

export interface DaemonAddress {
  pid: number;
  port: number;
  url: string;
}

/** The daemon's one message to the parent that started it with an IPC channel. */
export type StartReport =
  { type: 'serving' } | { type: 'already-running' } | { type: 'failed'; message: string; fix: string };

export function dataFolder(env: NodeJS.ProcessEnv): DataFolder {
  const shared =
    process.platform === 'darwin'
      ? join(homedir(), 'Library', 'Application Support')
      : env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
  const home = resolve(env.RALPHD_HOME || join(shared, 'ralphd'));
  return {
    home,
    addressFile: join(home, 'daemon.json'),
    tokenFile: join(home, 'token'),
    logFile: join(home, 'daemon.log'),
  };
}
