import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { certificateVariables, homeOf, pick, toolchainVariables } from '../environment.ts';
import { isProgram, pathFolders } from '../shell.ts';
import { isWithinAny, resolveLinks } from './paths.ts';

/** Where version managers keep the programs behind their shims. None of these holds a login. */
const inHome = [
  '.nvm/versions',
  '.fnm',
  '.volta',
  '.bun/install/global',
  '.rustup',
  '.pyenv',
  '.rbenv',
  '.asdf',
  '.tool-versions',
  '.sdkman/candidates',
  '.local/pipx/venvs',
  'Library/pnpm',
  'Library/Application Support/fnm',
];
const inDataHome = ['fnm', 'mise', 'pnpm', 'pipx/venvs', 'uv/python', 'uv/tools'];

/** What a `bin` folder needs from beside it. The rest of its parent may hold a login, as `~/.cargo` does. */
const besideBin = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg', 'conda-meta', 'ssl'];

/** Too big to search at each launch, and their links stay among the system's files. */
const systemFolders = ['/bin', '/sbin', '/usr/bin', '/usr/sbin'];

/** The paths that the programs on PATH need. `untrusted` folders are not searched for symlinks. */
export function toolchainPaths(userEnv: Environment, untrusted: string[]): string[] {
  const home = homeOf(userEnv);
  const dataHome = userEnv.XDG_DATA_HOME || join(home, '.local', 'share');
  const homeItself = resolveLinks(home).path;
  const folders = [...pathFolders(userEnv), dirname(process.execPath)].filter((folder) => {
    const { path, stats } = resolveLinks(folder);
    return stats?.isDirectory() && !systemFolders.includes(path) && !isWithinAny(path, untrusted);
  });
  const paths = [
    ...inHome.map((path) => join(home, path)),
    ...inDataHome.map((path) => join(dataHome, path)),
    ...miseVersions(userEnv),
    ...Object.values({
      ...pick(userEnv, [...toolchainVariables, ...certificateVariables]),
      ...browserEnvironment(userEnv),
    }),
    ...folders.flatMap((folder) => [folder, ...installation(resolveLinks(folder).path, homeItself)]),
    ...folders.flatMap(linkedPrograms).flatMap((link) => {
      const program = resolveLinks(link).path;
      return [link, ...installation(dirname(program), homeItself)];
    }),
  ];
  return paths.filter((path) => isAbsolute(path));
}

/** Points Playwright at the browsers that the user has, since its cache folder moves. */
export function browserEnvironment(userEnv: Environment): Environment {
  const home = homeOf(userEnv);
  const caches = [userEnv.XDG_CACHE_HOME || join(home, '.cache'), join(home, 'Library', 'Caches')];
  const browsers =
    userEnv.PLAYWRIGHT_BROWSERS_PATH ?? caches.map((cache) => join(cache, 'ms-playwright')).find(existsSync);
  return browsers ? { PLAYWRIGHT_BROWSERS_PATH: browsers } : {};
}

/** The file from which mise's shims learn the default versions, unless it also sets variables. */
function miseVersions(userEnv: Environment): string[] {
  const file = join(userEnv.XDG_CONFIG_HOME || join(homeOf(userEnv), '.config'), 'mise', 'config.toml');
  return existsSync(file) && !/\b(env|vars)\b/.test(readFileSync(file, 'utf8')) ? [file] : [];
}

/** What belongs to the programs in `folder`. */
function installation(folder: string, home: string): string[] {
  const packages = folder.match(/^.*?\/node_modules(?=\/|$)/)?.[0];
  if (packages) return [packages];
  if (basename(folder) !== 'bin') return [];
  const prefix = dirname(folder);
  if (prefix === home) return [folder];
  const isGoRoot = existsSync(join(prefix, 'pkg', 'tool'));
  return isGoRoot ? [prefix] : [folder, ...besideBin.map((name) => join(prefix, name))];
}

function linkedPrograms(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => join(folder, name))
      .filter(isProgram);
  } catch {
    // A folder on PATH that this user can't list.
    return [];
  }
}
