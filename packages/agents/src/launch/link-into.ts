import { mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Gives `folder` a link to each of these entries of `source`. With no sandbox, a refresh may replace a login's link by
 * a copy, which would outlive the next login, so a plain file is replaced.
 */
export function linkInto(folder: string, source: string, names: string[]): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const kept = readdirSync(folder, { withFileTypes: true }).filter((entry) => !entry.isFile());
  for (const name of names.filter((name) => !kept.some((entry) => entry.name === name))) {
    const draft = join(folder, `${name}.${process.pid}`);
    symlinkSync(join(source, name), draft);
    renameSync(draft, join(folder, name));
  }
}
