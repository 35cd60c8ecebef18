import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, createReadStream, fstatSync, mkdirSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describeError, type Environment, UserError } from '@ralphd/contracts';
import type { DataFolder, StartReport } from '@ralphd/contracts/data-folder';

/** The daemon lives long beside busy agents: this saves it some 25 MB, and it never waits on a collector's threads. */
const smallHeap = ['--max-semi-space-size=4', '--single-threaded-gc'];

/** Resolves once this daemon serves, or has found that another holds the data folder. */
export async function launchDetached(entry: string, folder: DataFolder, env: Environment): Promise<void> {
  createDataFolder(folder);
  const log = openSync(folder.logFile, 'a', 0o600);
  const start = fstatSync(log).size;
  const child = spawnDaemon(entry, folder, env, ['ignore', log, log, 'ipc']);
  closeSync(log);
  const report = await reportOf(child);
  child.unref();
  if (report?.type === 'failed') throw startFailure(report.message, report.fix);
  if (report) return;
  const output = await text(createReadStream(folder.logFile, { start }));
  const cause = /^\w*Error\b.*/m.exec(output)?.[0] ?? '';
  throw startFailure(`The daemon ended before it could serve. ${cause}`.trim(), `Its log is ${folder.logFile}.`);
}

/** Runs the daemon on this terminal, and resolves to its exit code. */
export async function launchAttached(
  entry: string,
  folder: DataFolder,
  env: Environment,
  onServing: () => Promise<void>,
): Promise<number> {
  createDataFolder(folder);
  const child = spawnDaemon(entry, folder, env, ['ignore', 'inherit', 'inherit', 'ipc']);
  const exited = new Promise<number>((resolve) => child.once('exit', (code) => resolve(code ?? 1)));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const report = await reportOf(child);
  if (report?.type === 'failed') throw startFailure(report.message, report.fix);
  if (report?.type === 'already-running')
    throw startFailure('The daemon is already running.', 'Run `ralphd stop` first.');
  if (report) await onServing();
  return exited;
}

export function createDataFolder({ home }: DataFolder): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw startFailure(
      `The data folder can't be made: ${describeError(error)}.`,
      'Set RALPHD_HOME to a folder of your own.',
    );
  }
}

/** In a session of its own, a terminal's signals reach it only when they are forwarded, and so only once. */
function spawnDaemon(
  entry: string,
  { home }: DataFolder,
  env: Environment,
  stdio: SpawnOptions['stdio'],
): ChildProcess {
  // A relative RALPHD_HOME would mean another folder from there.
  return spawn(process.execPath, [...smallHeap, entry], {
    cwd: home,
    env: { ...env, RALPHD_HOME: home },
    stdio,
    detached: true,
  });
}

/** Null when the daemon ended without one. */
async function reportOf(child: ChildProcess): Promise<StartReport | null> {
  const [report] = await Promise.race([once(child, 'message'), once(child, 'disconnect')]);
  if (child.connected) child.disconnect();
  return (report as StartReport | undefined) ?? null;
}

function startFailure(message: string, fix: string): UserError {
  if (!/Could not locate the bindings file|better_sqlite3\.node/.test(message))
    return new UserError(message, fix, 'unreachable');
  return new UserError(
    "SQLite's native module is not built for this Node: npm skipped its install script, or Node has changed.",
    'Install ralphd again with `npm install -g --allow-scripts=better-sqlite3`, or run `npm rebuild better-sqlite3` in its folder.',
    'unreachable',
  );
}
