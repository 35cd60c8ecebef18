import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { scratchFolder, writeFiles } from './scratch.ts';

export interface TestRepository {
  path: string;
  /** Runs git there, with none of this machine's settings, and returns its output. */
  git(...args: string[]): string;
  write(files: Record<string, string>): void;
  commit(files: Record<string, string>, message?: string): void;
}

/** A throwaway repository on `main`, with an identity and one commit of `files`. */
export function createRepository(
  files: Record<string, string> = { 'README.md': '# Sample\n' },
  name = 'project',
): TestRepository {
  const path = join(scratchFolder(), name);
  mkdirSync(path);
  const git = (...args: string[]): string =>
    execaSync('git', args, { cwd: path, env: { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' } }).stdout;
  const write = (more: Record<string, string>): void => writeFiles(path, more);
  const commit = (more: Record<string, string>, message = 'Add files'): void => {
    write(more);
    git('add', '-A');
    git('commit', '--quiet', '--allow-empty', '-m', message);
  };
  git('init', '--quiet', '--initial-branch=main');
  // A large first commit would leave git packing in the background.
  git('config', 'gc.auto', '0');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  commit(files, 'Start');
  return { path, git, write, commit };
}
