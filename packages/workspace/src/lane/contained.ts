import { constants } from 'node:fs';
import { lstat, mkdir, open, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { nullIfAbsent } from '../disk.ts';
import { pathSegments } from '../git/paths.ts';

// File access below a folder that an agent controls. No symlink is followed, the folder's own name included.

export async function isRealFolder(path: string): Promise<boolean> {
  return (await lstat(path).catch(nullIfAbsent))?.isDirectory() ?? false;
}

const foldersAlong = (root: string, segments: string[]): string[] => [
  root,
  ...segments.map((_, depth) => join(root, ...segments.slice(0, depth + 1))),
];

export async function areRealFolders(root: string, segments: string[]): Promise<boolean> {
  for (const folder of foldersAlong(root, segments)) if (!(await isRealFolder(folder))) return false;
  return true;
}

/** Replaces whatever else stands where a folder should be. */
export async function makeRealFolders(root: string, segments: string[] = []): Promise<void> {
  for (const folder of foldersAlong(root, segments)) {
    if (await isRealFolder(folder)) continue;
    await rm(folder, { force: true });
    await mkdir(folder, { recursive: true });
  }
}

export async function writeInside(root: string, segments: string[], content: string | Buffer): Promise<void> {
  await makeRealFolders(root, segments.slice(0, -1));
  const path = join(root, ...segments);
  await rm(path, { recursive: true, force: true });
  await writeFile(path, content, { flag: 'wx', mode: 0o600 });
}

export async function readInside(root: string, path: string, maxBytes: number): Promise<Buffer | null> {
  const segments = pathSegments(path);
  if (!segments) return null;
  const target = join(root, ...segments);
  const inspect = async () =>
    (await areRealFolders(root, segments.slice(0, -1))) ? lstat(target).catch(nullIfAbsent) : null;
  if (!(await inspect())?.isFile()) return null;
  const file = await open(target, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  if (!file) return null;
  try {
    // The agent may still be running, so what was opened must be what stands there now.
    const [opened, present] = [await file.stat(), await inspect()];
    if (!opened.isFile() || opened.ino !== present?.ino || opened.dev !== present.dev) return null;
    if (opened.size > maxBytes) return null;
    return opened.size === 0 ? Buffer.alloc(0) : await buffer(file.createReadStream({ end: opened.size - 1 }));
  } finally {
    await file.close();
  }
}

export async function filesChangedSince(root: string, folder: string, since: number): Promise<string[]> {
  const found: string[] = [];
  const visit = async (segments: string[]): Promise<void> => {
    const names = await readdir(join(root, ...segments)).catch(() => []);
    for (const name of names.filter((each) => each !== '.git')) {
      const stats = await lstat(join(root, ...segments, name)).catch(() => null);
      if (stats?.isDirectory()) await visit([...segments, name]);
      else if (stats?.isFile() && stats.mtimeMs >= since) found.push([...segments, name].join('/'));
    }
  };
  const start = pathSegments(folder);
  if (start && (await areRealFolders(root, start))) await visit(start);
  return found.sort();
}
