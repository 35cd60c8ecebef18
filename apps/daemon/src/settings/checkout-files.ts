import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { type ReadProjectFile, UserError } from '@ralphd/contracts';

const largestFile = 64 << 20;

/**
 * Reads control files live from the user's checkout, and can tell cheaply whether any that it read has changed.
 * Their text ends up in prompts, so a path or a symlink that the repository chose can't lead out of it.
 */
export class CheckoutFiles {
  private readonly seen = new Map<string, string>();

  constructor(
    private readonly projectDir: string,
    private readonly repositoryRoot: string,
    /** Absolute paths that the user named, which may be anywhere. */
    private readonly named: (string | undefined)[] = [],
  ) {}

  /** As it is on disk, with any BOM and CRLF. */
  readonly read: ReadProjectFile = async (path) => this.exact(path);

  exact(path: string): string | null {
    const absolute = resolve(this.projectDir, path);
    const stats = statOf(absolute);
    // The first mark stays, or a later read would hide an edit from `hasChanged`.
    if (!this.seen.has(absolute)) this.seen.set(absolute, stats.mark);
    if (stats.size === null) return null;
    if (!this.named.includes(absolute) && !isInside(this.repositoryRoot, realpathSync(absolute))) return null;
    if (stats.size > largestFile)
      throw new UserError(`${path} is larger than the limit of 64 MB.`, 'Split it, or name another file.');
    const text = readFileSync(absolute, 'utf8');
    if (text.includes('\0')) throw new UserError(`${path} is not UTF-8 text.`, 'Save it as UTF-8.');
    return text;
  }

  /** As prose: the same however an editor saved it. */
  text(path: string): string | null {
    return (
      this.exact(path)
        ?.replace(/^\uFEFF/, '')
        .replace(/\r\n?/g, '\n') ?? null
    );
  }

  /** The content of a file of the repository, text or not. */
  bytesInside(path: string): Buffer | null {
    const absolute = resolve(this.projectDir, path);
    const { size } = statOf(absolute);
    return size !== null && size <= largestFile && isInside(this.repositoryRoot, absolute)
      ? readFileSync(absolute)
      : null;
  }

  /** Where a path in the repository really leads, if a symlink takes it outside. */
  linkedOutside(path: string): string | null {
    const absolute = resolve(this.projectDir, path);
    if (!isInside(this.repositoryRoot, absolute)) return null;
    const real = (within: string): string =>
      existsSync(within) ? realpathSync(within) : join(real(dirname(within)), basename(within));
    return isInside(this.repositoryRoot, real(absolute)) ? null : real(absolute);
  }

  hasChanged(): boolean {
    for (const [path, mark] of this.seen) if (statOf(path).mark !== mark) return true;
    return false;
  }
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

function statOf(path: string): { mark: string; size: number | null } {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile())
      return { mark: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, size: stats.size };
  } catch {
    // A path through a file, or one too long to exist.
  }
  return { mark: '', size: null };
}
