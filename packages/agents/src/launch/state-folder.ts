import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Access, Environment } from '@ralphd/contracts';
import { homeOf } from './environment.ts';
import { exceptHome, realPaths } from './paths.ts';

interface StateLayout {
  /** Folders that the CLI must write. They are created, since a sandbox can only open up what exists. */
  state: string[];
  /** Files that it must write, such as a login that it refreshes. */
  files: string[];
  /** What could change the CLI's behaviour or run code. Links in these are followed, for dotfiles and shared skills. */
  settings: string[];
  /** Files to create where they are missing, with their content. */
  seeds?: Record<string, string>;
  /**
   * The user's history, and what their own sessions are using. The other entries are shown one by one. On Linux the
   * folder itself is then part of the sandbox's throwaway home, and the CLI can create its locks and helpers there.
   */
  unshared?: RegExp;
}

/** A CLI's own folder: readable but for its history, and writable only where the layout says so. */
export async function stateAccess(folder: string, layout: StateLayout, env: Environment): Promise<Partial<Access>> {
  const { state, files, seeds = {}, unshared } = layout;
  const inFolder = (names: string[]): string[] => names.map((name) => join(folder, name));
  const needed = [...(unshared ? [folder] : []), ...inFolder(state)];
  await Promise.all(needed.map((path) => mkdir(path, { recursive: true, mode: 0o700 })));
  // A seed that exists is left alone.
  await Promise.allSettled(
    Object.entries(seeds).map(([name, text]) => writeFile(join(folder, name), text, { flag: 'wx' })),
  );

  const shown = unshared ? inFolder((await readdir(folder)).filter((name) => !unshared.test(name))) : [folder];
  const settings = inFolder(layout.settings);
  const links = (await Promise.all([folder, ...settings].map(linksIn))).flat();
  const targets = await realPaths(links.filter((link) => settings.some((path) => `${link}/`.startsWith(`${path}/`))));
  return {
    readable: await exceptHome([...shown, ...targets], env),
    writable: inFolder([...state, ...files]),
    protected: settings,
  };
}

async function linksIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.filter((entry) => entry.isSymbolicLink()).map((entry) => join(folder, entry.name));
}

/** A CLI that refreshes its login in the macOS keychain rewrites the keychain's file. */
export function keychainAccess(env: Environment): Partial<Access> {
  return process.platform === 'darwin' ? { writable: [join(homeOf(env), 'Library/Keychains')] } : {};
}

/** The user's skills in the folder that several CLIs share. */
export function sharedSkillsAccess(env: Environment): Promise<Partial<Access>> {
  return stateAccess(join(homeOf(env), '.agents'), { state: [], files: [], settings: ['skills'] }, env);
}
