import { lstat, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfAbsent } from '../disk.ts';
import { writableSegments } from '../git/paths.ts';
import { areRealFolders } from './contained.ts';

// Entries wait in `shelf`, out of the lane's reach, under their place in the list.

export async function moveAside(root: string, shelf: string, entries: string[]): Promise<void> {
  for (const [index, entry] of entries.entries()) {
    await rename(join(root, ...writableSegments(entry)), join(shelf, String(index))).catch(nullIfAbsent);
  }
}

/** What has been made in an entry's place meanwhile is newer, and stays. */
export async function moveBack(root: string, shelf: string, entries: string[]): Promise<void> {
  for (const [index, segments] of entries.map(writableSegments).entries()) {
    const place = join(root, ...segments);
    const isFree = (await areRealFolders(root, segments.slice(0, -1))) && !(await lstat(place).catch(nullIfAbsent));
    if (isFree) await rename(join(shelf, String(index)), place).catch(nullIfAbsent);
  }
  await rm(shelf, { recursive: true, force: true });
}
