import { mkdir, readdir, realpath } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import type { Access, Environment } from '@ralphd/contracts';
import which from 'which';
import { homeOf } from './environment.ts';

export function findExecutable(command: string, env: Environment): Promise<string | null> {
  return which(command, { path: env.PATH || '/usr/bin:/bin', nothrow: true });
}

/** Those of `paths` that would not show the whole home folder. */
export async function exceptHome(paths: string[], env: Environment): Promise<string[]> {
  const homes = [homeOf(env), ...(await realPaths([homeOf(env)]))];
  return paths.filter((path) => homes.every((home) => /^\.\.(\/|$)/.test(relative(path, home))));
}

/** Where those of `paths` that exist really are. */
export async function realPaths(paths: string[]): Promise<string[]> {
  return (await Promise.all(paths.map((path) => realpath(path).catch(() => [])))).flat();
}

/** The outermost `node_modules` that holds a file, since a package's dependencies may sit anywhere in it. */
export function installFolder(file: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(file)?.[0] ?? dirname(file);
}

/** Lets a program be found on PATH, followed through its links and run. */
export async function installAccess(command: string, env: Environment): Promise<Partial<Access>> {
  const found = await findExecutable(command, env);
  if (!found?.startsWith('/')) return {};
  const files = await realPaths([found]);
  const install = await exceptHome([...files, ...files.map(installFolder)], env);
  return { readable: [...install, ...(await exceptHome([dirname(found)], env))], protected: install };
}

interface StateLayout {
  /** Folders that the CLI must write. They are created, since a sandbox can only open up what exists. */
  state: string[];
  /** Files that it must write, such as a login that it refreshes. */
  files: string[];
  /** What could change the CLI's behaviour or run code. Links in these are followed, for dotfiles and shared skills. */
  settings: string[];
}

/** A CLI's own folder: readable, and writable only where the layout says so. */
export async function stateAccess(folder: string, layout: StateLayout, env: Environment): Promise<Partial<Access>> {
  const inFolder = (names: string[]): string[] => names.map((name) => join(folder, name));
  await Promise.all(inFolder(layout.state).map((path) => mkdir(path, { recursive: true, mode: 0o700 })));
  const settings = inFolder(layout.settings);
  const links = await Promise.all(settings.map(linksIn));
  const targets = await realPaths([folder, ...settings, ...links.flat()]);
  const writable = inFolder([...layout.state, ...layout.files]);
  return {
    readable: await exceptHome([folder, ...targets.filter((path) => !path.startsWith(`${folder}/`))], env),
    writable,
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
