import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A test run names one folder for all its scratch folders, and removes it at its end. */
export const scratchRootVariable = 'RALPHD_TEST_SCRATCH';

export function scratchFolder(files: Record<string, string> = {}): string {
  const folder = realpathSync(mkdtempSync(join(process.env[scratchRootVariable] ?? tmpdir(), 's-')));
  writeFiles(folder, files);
  return folder;
}

/** A file that begins with `#!` is made executable. */
export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** For a runner's global set-up. Returns the teardown. */
export function openScratchRoot(): () => void {
  const root = mkdtempSync(join(tmpdir(), 'ralphd-'));
  process.env[scratchRootVariable] = root;
  return () => rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
