import { mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { inspect, isWithin } from './paths.ts';

export function looksLikeFile(path: string): boolean {
  return extname(path) !== '' || /^\.(env|\w+rc)$/.test(basename(path));
}

interface Placeholder {
  holders: number;
  /** Undefined for a folder. */
  content: string | undefined;
}

/**
 * A mount keeps a protected path from being created, and a mount needs something to sit on. Lanes share these
 * placeholders: removing one would lift the protection in every sandbox that still runs.
 */
export class Placeholders {
  private readonly held = new Map<string, Placeholder>();

  /** Makes sure that `paths` exist, parents first. Returns the way to let go of them. */
  hold(paths: string[], lane: string): () => void {
    const mine: string[] = [];
    const release = (): void => {
      for (const path of mine.reverse()) this.release(path);
    };
    try {
      for (const path of paths) {
        // In a lane it is always an empty folder, which git doesn't see.
        const isFolder =
          isWithin(path, lane) || !looksLikeFile(path) || paths.some((other) => other.startsWith(`${path}/`));
        const placeholder = inspect(path) ? this.held.get(path) : this.create(path, isFolder);
        if (!placeholder) continue;
        placeholder.holders++;
        mine.push(path);
      }
    } catch (error) {
      release();
      throw error;
    }
    return release;
  }

  private create(path: string, isFolder: boolean): Placeholder {
    // The user's own tools see it too, so it must be valid and say nothing.
    const content = isFolder ? undefined : extname(path) === '.json' ? '{}\n' : '';
    if (content === undefined) mkdirSync(path);
    else writeFileSync(path, content, { flag: 'wx', mode: 0o600 });
    const placeholder = { holders: this.held.get(path)?.holders ?? 0, content };
    this.held.set(path, placeholder);
    return placeholder;
  }

  private release(path: string): void {
    const placeholder = this.held.get(path);
    if (!placeholder || --placeholder.holders > 0) return;
    this.held.delete(path);
    try {
      if (placeholder.content === undefined) rmdirSync(path);
      else if (readFileSync(path, 'utf8') === placeholder.content) rmSync(path);
    } catch {
      // The user has filled or removed it meanwhile, so it is theirs.
    }
  }
}
