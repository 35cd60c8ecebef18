import { realpath } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import type { Access, Environment } from '@ralphd/contracts';
import which from 'which';
import { homeOf } from './environment.ts';

export function findExecutable(command: string, env: Environment): Promise<string | null> {
  return which(command, { path: env.PATH || '/usr/bin:/bin', nothrow: true });
}

/** Those of `paths` that would not show the whole home folder. */
export async function exceptHome(paths: string[], env: Environment): Promise<string[]> {
  const homes = [homeOf(env), ...(await realPaths([homeOf(env)]))];
  return paths.filter((path) => homes.every((home) => /^\.\.(\/|$)/.test(relative(path, home))));
}

/** Where those of `paths` that exist really are. */
export async function realPaths(paths: string[]): Promise<string[]> {
  return (await Promise.all(paths.map((path) => realpath(path).catch(() => [])))).flat();
}

/** The outermost `node_modules` that holds a file, since a package's dependencies may sit anywhere in it. */
export function installFolder(file: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(file)?.[0] ?? dirname(file);
}

/** Lets a program be found on PATH, followed through its links and run. */
export async function installAccess(command: string, env: Environment): Promise<Partial<Access>> {
  const found = await findExecutable(command, env);
  if (!found?.startsWith('/')) return {};
  const files = await realPaths([found]);
  const install = await exceptHome([...files, ...files.map(installFolder)], env);
  return { readable: [...install, ...(await exceptHome([dirname(found)], env))], protected: install };
}
