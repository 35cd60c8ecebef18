import type { ReadProjectFile } from '@ralphd/contracts';
import { dependencyNames, type Manifest, parseManifest } from './manifest.ts';
import type { ProjectCommands } from './project-commands.ts';
import { foldersAbove } from './project-files.ts';

const managers = {
  pnpm: { locks: ['pnpm-lock.yaml'], locked: 'install --frozen-lockfile', unlocked: 'install --no-lockfile' },
  bun: { locks: ['bun.lock', 'bun.lockb'], locked: 'install --frozen-lockfile', unlocked: 'install --no-save' },
  yarn: { locks: ['yarn.lock'], locked: 'install --frozen-lockfile', unlocked: 'install --no-lockfile' },
  npm: {
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    locked: 'ci --no-audit --no-fund',
    unlocked: 'install --no-package-lock --no-audit --no-fund',
  },
};
const modernYarn = { locked: 'install --immutable', unlocked: 'install --no-immutable' };
const managerNames = Object.keys(managers) as ManagerName[];

export type ManagerName = keyof typeof managers;

export interface PackageManager {
  name: ManagerName;
  /** The way up to the folder where it installs: empty, or `../../` in a monorepo. */
  root: string;
  lock: string | null;
  isModernYarn: boolean;
}

export async function findPackageManager(read: ReadProjectFile, manifest: Manifest): Promise<PackageManager> {
  const own = await managerAt('', read, manifest);
  if (own.lock) return own;
  for (const root of foldersAbove) {
    const above = parseManifest(await read(`${root}package.json`));
    if (above && (await isWorkspaceRoot(root, read, above))) return managerAt(root, read, above);
  }
  return own;
}

async function managerAt(root: string, read: ReadProjectFile, manifest: Manifest): Promise<PackageManager> {
  const declared = managerNames.find((name) => manifest.packageManager.startsWith(`${name}@`));
  const declaresModernYarn = /^yarn@(?!1\.)/.test(manifest.packageManager);
  for (const name of declared ? [declared] : managerNames) {
    for (const lock of managers[name].locks) {
      const text = await read(root + lock);
      if (text === null) continue;
      return {
        name,
        root,
        lock,
        isModernYarn: declaresModernYarn || (name === 'yarn' && text.includes('__metadata:')),
      };
    }
  }
  const name = declared ?? ((await read(`${root}pnpm-workspace.yaml`)) === null ? 'npm' : 'pnpm');
  return { name, root, lock: null, isModernYarn: declaresModernYarn };
}

async function isWorkspaceRoot(root: string, read: ReadProjectFile, manifest: Manifest): Promise<boolean> {
  return manifest.workspaces !== undefined || (await read(`${root}pnpm-workspace.yaml`)) !== null;
}

export async function installCommand(
  read: ReadProjectFile,
  manifest: Manifest,
  { name, root, lock, isModernYarn }: PackageManager,
): Promise<ProjectCommands['setup']> {
  const hasWork = root !== '' || dependencyNames(manifest).length > 0 || (await isWorkspaceRoot('', read, manifest));
  if (!hasWork) return null;
  const install = `${name} ${(isModernYarn ? modernYarn : managers[name])[lock ? 'locked' : 'unlocked']}`;
  const atRoot = ['package.json', ...(lock ? [lock] : [])].map((file) => root + file);
  return { command: root ? `(cd ${root} && ${install})` : install, inputs: [...new Set(['package.json', ...atRoot])] };
}

export function runScript(manager: ManagerName, script: string, args = ''): string {
  return [manager, 'run', script, args && manager === 'npm' ? '--' : '', args].filter(Boolean).join(' ');
}

/** Runs an edited copy of a script's text, with the installed programs on PATH as the package manager puts them. */
export function runText({ root }: PackageManager, text: string): string {
  const folders = [...new Set(['', root])].map((folder) => `$PWD/${folder}node_modules/.bin`);
  return `export PATH="${folders.join(':')}:$PATH"; ${text}`;
}
