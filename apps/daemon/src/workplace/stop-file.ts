import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shorten } from '@ralphd/core';
import { globSync } from 'tinyglobby';

export function isStopFile(path: string): boolean {
  return /^(plan\/(.+\/)?)?stop\.md$/i.test(path);
}

/** In a project's folder in the checkout or in a lane, ignored by git or not. No symlink is followed. */
export function findStopFiles(folder: string): string[] {
  const inRoot = ['stop.md', 'STOP.md', 'Stop.md'].find((name) => existsSync(join(folder, name)));
  const options = { cwd: folder, followSymbolicLinks: false, caseSensitiveMatch: false, deep: 8 };
  return [
    ...(inRoot ? [inRoot] : []),
    ...(existsSync(join(folder, 'plan')) ? globSync('plan/**/stop.md', options) : []),
  ];
}

export function describeStop(whose: string, path: string, text: string): string {
  return `${whose} ${path}${text.trim() ? ` says: ${shorten(text.trim(), 2000)}` : ' ends the loop.'}`;
}
