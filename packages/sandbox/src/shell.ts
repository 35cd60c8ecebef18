import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '@ralphd/contracts';

/** Shell text that stands for exactly these words. */
export function quote(...words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
}

/** The absolute entries of PATH. A relative one would be looked up in a lane. */
export function pathFolders(env: Environment): string[] {
  return [...new Set((env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder)))];
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: string, env: Environment): string | undefined {
  return pathFolders(env)
    .map((folder) => join(folder, name))
    .find(isProgram);
}
