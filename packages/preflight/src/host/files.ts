import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { type Environment, type ReadProjectFile, UserError } from '@ralphd/contracts';
import which from 'which';
import { cleanText, foldersAbove } from '../commands/project-files.ts';

const largestFile = 64 << 20;

/** Null for anything but a readable, regular file, so that a pipe or a device can't hang preflight. */
export function readText(...path: string[]): string | null {
  const file = resolve(...path);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return null;
    if (stats.size <= largestFile) return cleanText(readFileSync(file, 'utf8'));
  } catch {
    return null;
  }
  throw new UserError(`${file} is larger than the limit of 64 MB.`, 'Make it smaller, or move it away.');
}

/** Reads the checkout, and nothing above its repository. */
export function checkoutReader(projectDir: string): ReadProjectFile {
  const isRoot = (folder: string): boolean => statSync(join(folder, '.git'), { throwIfNoEntry: false }) !== undefined;
  return async (path) => {
    const steps = path.match(/\.\.\//g) ?? [];
    const leaves = steps.some((_, depth) => isRoot(resolve(projectDir, '../'.repeat(depth))));
    return leaves ? null : readText(projectDir, path);
  };
}

export function homeFolder(env: Environment): string {
  return env.HOME ?? homedir();
}

export function configFolder(env: Environment): string {
  return env.XDG_CONFIG_HOME ?? join(homeFolder(env), '.config');
}

export function findProgram(name: string, env: Environment): string | null {
  const folders = (env.PATH ?? '').split(':').filter((folder) => isAbsolute(folder));
  // Given no path, `which` would search this process's own.
  return which.sync(name, { path: folders.join(':') || '/dev/null', nothrow: true });
}

export function subfolders(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (pattern.test(name) ? [join(folder, name)] : []));
  } catch {
    return [];
  }
}

/** The text of every file of that name from the project's folder up to a monorepo's root. */
export async function readUpwards(projectDir: string, file: string): Promise<string> {
  const read = checkoutReader(projectDir);
  return (await Promise.all(['', ...foldersAbove].map((folder) => read(folder + file)))).join('\n');
}
