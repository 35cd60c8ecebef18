import { delimiter } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { execa } from 'execa';

const freshForMs = 10_000;
const marker = 'RALPHD_ENVIRONMENT';

let latest: { at: number; env: Promise<Environment> } | undefined;

/** For a loop that no terminal started. It is read afresh, so that Recheck sees a profile that was just mended. */
export function loginEnvironment(): Promise<Environment> {
  if (!latest || Date.now() - latest.at > freshForMs) latest = { at: Date.now(), env: readLoginShell() };
  return latest.env;
}

async function readLoginShell(): Promise<Environment> {
  const own = process.env as Environment;
  // The marker sets the variables apart from whatever a profile prints. A shell that fails or hangs adds nothing.
  const { stdout = '' } = await execa(own.SHELL || '/bin/sh', ['-ilc', `printf ${marker}; env -0`], {
    stdin: 'ignore',
    detached: true,
    timeout: 5000,
    killSignal: 'SIGKILL',
    reject: false,
  });
  const pairs = (stdout.split(marker)[1] ?? '').split('\0').filter((pair) => pair.includes('='));
  const shell: Environment = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
  // Some systems' profiles reset PATH, which would lose the agents that the daemon was started with.
  const path = new Set([own.PATH, shell.PATH].flatMap((folders) => folders?.split(delimiter) ?? []));
  return { ...own, ...shell, PATH: [...path].join(delimiter) };
}
