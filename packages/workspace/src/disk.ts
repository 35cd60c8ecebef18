import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';

const absenceCodes = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG']);

/** For `.catch`: null where a path leads nowhere. Other failures stay failures. */
export function nullIfAbsent(error: NodeJS.ErrnoException): null {
  if (absenceCodes.has(error.code ?? '')) return null;
  throw error;
}

export const readIfPresent = async (path: string): Promise<string> =>
  (await readFile(path, 'utf8').catch(nullIfAbsent)) ?? '';

/** For the git commands that take their input only from files. */
export async function withTemporaryFiles<T>(
  contents: (string | Buffer)[],
  use: (paths: string[]) => Promise<T>,
): Promise<T> {
  const paths = contents.map(() => join(tmpdir(), `ralphd-git-${randomUUID()}`));
  try {
    for (const [position, path] of paths.entries())
      writeFileSync(path, contents[position] ?? '', { flag: 'wx', mode: 0o600 });
    return await use(paths);
  } finally {
    for (const path of paths) rmSync(path, { force: true });
  }
}

/** Disk use. It follows no symlink, and is 0 for a folder that isn't there. */
export async function folderBytes(dir: string): Promise<number> {
  // Files come and go under a running agent; du then fails, but still prints its total.
  const { stdout } = await execa('du', ['-skP', resolve(dir)], { reject: false });
  return (Number.parseInt(stdout, 10) || 0) * 1024;
}

/** In a process of its own: Node's `rm` would hold up the daemon for seconds over a large tree. It follows no symlink. */
export async function removeFolder(dir: string): Promise<void> {
  await execa('rm', ['-rf', '--', resolve(dir)], { env: { LC_ALL: 'C' } });
}
