import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

export interface Link {
  path: string;
  target: string;
}

export interface Resolved {
  /** Free of symlinks. */
  path: string;
  /** Undefined if nothing is there. */
  stats: Stats | undefined;
  /** The symlinks on the way. */
  links: Link[];
}

const mostLinks = 40;

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function isWithinAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => isWithin(path, folder));
}

export function inspect(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    // Below a file, or below a folder that this user can't enter.
    return undefined;
  }
}

/** Like realpath, but it also names the symlinks that it followed, and accepts a path that doesn't exist. */
export function resolveLinks(wanted: string): Resolved {
  const links: Link[] = [];
  const remaining = wanted.split('/');
  let path = '/';
  let stats: Stats | undefined;
  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    path = join(path, name);
    stats = inspect(path);
    if (!stats?.isSymbolicLink()) continue;
    if (links.length === mostLinks) return { path, stats: undefined, links };
    const target = readlinkSync(path);
    links.push({ path, target });
    remaining.unshift(...target.split('/'));
    path = isAbsolute(target) ? '/' : dirname(path);
  }
  return { path, stats, links };
}

/** The folders strictly between `top` and `path`, outermost first. */
export function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return parent === top || !isWithin(parent, top) || parent === path ? [] : [...foldersBetween(top, parent), parent];
}
