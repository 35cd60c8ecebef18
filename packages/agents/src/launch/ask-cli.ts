import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { execa } from 'execa';
import { pickVariables } from './environment.ts';

export interface Answer {
  /** It exited with a code other than 0. A CLI that hangs has not said no. */
  refused: boolean;
  output: string;
}

/** What a program needs in order to start and to find its own files and keyring. No key is among these. */
const basics = ['PATH', 'HOME', 'USER', 'LOGNAME', 'TMPDIR', 'LANG', 'DBUS_SESSION_BUS_ADDRESS', /^XDG_/];

/** Asks a CLI a harmless question, in an empty folder so that no project's settings apply. */
export async function askCli(command: string, args: string[], userEnv: Environment, own: Environment): Promise<Answer> {
  const cwd = await mkdtemp(join(tmpdir(), 'ralphd-ask-'));
  const { exitCode, all } = await execa(command, args, {
    cwd,
    env: { ...pickVariables(userEnv, basics), ...own },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    timeout: 15_000,
    killSignal: 'SIGKILL',
    maxBuffer: 1_000_000,
  });
  await rm(cwd, { recursive: true, force: true });
  return { refused: Boolean(exitCode), output: all ?? '' };
}
