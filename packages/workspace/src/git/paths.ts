import { UserError } from '@ralphd/contracts';

/** The names along a path, or null if it leaves the repository or enters a `.git`. */
export function pathSegments(path: string): string[] | null {
  const segments = path.split('/').filter((name) => name !== '' && name !== '.');
  const strays = path.startsWith('/') || segments.some((name) => /^(\.\.|\.git)$|\0/i.test(name));
  return strays ? null : segments;
}

export function writableSegments(path: string): string[] {
  const segments = pathSegments(path);
  if (segments?.length) return segments;
  throw new UserError(`${path} is not a file inside the repository.`, 'Give a relative path with no ".." or ".git".');
}

/** The folders above a path, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

/** A few paths, for a message. */
export function namePaths(paths: string[]): string {
  const shown = paths.slice(0, 5).join(', ');
  return paths.length > 5 ? `${shown} and ${paths.length - 5} more` : shown;
}

/** Any text as one word of a shell command, quoted only where it must be. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
