import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { PreflightItem } from '@ralphd/contracts';
import { nullIfAbsent } from '../disk.ts';
import { submoduleMode } from '../git/objects.ts';
import { namePaths } from '../git/paths.ts';
import { currentBranch } from '../history/commits.ts';
import type { Repository } from '../workspace.ts';
import { locateProject, type Project, requireGit } from './project.ts';
import { customFilters, noIdentity, readIdentity, readSettings, usesFilter } from './settings.ts';
import { findSubmodules } from './submodules.ts';

type Finding = Omit<PreflightItem, 'name'>;
/** Null where it doesn't apply to the project. */
type Probe = (project: Project, settings: Map<string, string>) => Promise<Finding | null>;

const ok = (detail: string): Finding => ({ status: 'ok', detail, fix: null });
const warn = (detail: string, fix: string | null): Finding => ({ status: 'warn', detail, fix });
const fail = (detail: string, fix: string): Finding => ({ status: 'fail', detail, fix });
const isOn = (value = ''): boolean => /^(true|yes|on|1)$/i.test(value);

const probes: Record<string, Probe> = {
  git: async ({ git }) => {
    const [version, identity] = await Promise.all([requireGit(), readIdentity(git)]);
    if (identity) return ok(`git ${version}, committing as ${identity.name} <${identity.email}>`);
    const { message, fix } = noIdentity();
    return fail(message, fix);
  },

  'shallow clone': async ({ commonDir }) =>
    existsSync(join(commonDir, 'shallow')) ? ok('Agents see only the history that this clone has.') : null,

  submodules: async (project) => {
    const submodules = await inspectSubmodules(project);
    const missing = submodules.filter(({ ready }) => !ready).map(({ path }) => path);
    if (missing.length > 0) {
      return warn(
        `Not checked out here, so empty in the lanes too: ${namePaths(missing)}.`,
        'git submodule update --init --recursive',
      );
    }
    if (submodules.length === 0) return null;
    return warn('Agents and checks get the pinned files of each submodule. Edits inside one are dropped.', null);
  },

  'Git LFS': async ({ git }, settings) => {
    if (!(await usesFilter(git, 'lfs'))) return null;
    if (!(await git.agrees(['lfs', 'version']))) {
      return fail(
        'This project stores files in Git LFS, but git-lfs is not installed.',
        'Install git-lfs ("brew install git-lfs" or "sudo apt-get install git-lfs"), then run: git lfs install',
      );
    }
    if (!settings.has('filter.lfs.clean') && !settings.has('filter.lfs.process')) {
      return fail(
        'This project stores files in Git LFS, but git is not set up for it.',
        'git lfs install && git lfs pull',
      );
    }
    return ok('Lanes get the large files that this checkout has downloaded.');
  },

  'git filters': async ({ git }, settings) => {
    const used: string[] = [];
    for (const name of customFilters(settings)) if (await usesFilter(git, name)) used.push(name);
    if (used.length === 0) return null;
    const detail = `ralphd does not run the filter ${used.join(', ')}, since it could run an agent's code outside the sandbox.`;
    return used.some((name) => isOn(settings.get(`filter.${name}.required`)))
      ? fail(`${detail} The project requires it.`, 'Use a clone in which the filter is not set up.')
      : warn(`${detail} Its files are read and committed unfiltered.`, null);
  },

  'detached HEAD': async (project) =>
    (await currentBranch(project))
      ? null
      : warn('The loop starts from this commit, but merging it needs a branch.', 'git switch -c my-branch'),

  'sparse checkout': async (_, settings) =>
    isOn(settings.get('core.sparsecheckout')) ? ok('Lanes hold every file. Your checkout stays sparse.') : null,

  'commit hooks': async (project) => {
    const hooks = await findCommitHooks(project);
    if (hooks.length === 0) return null;
    return warn(
      `ralphd's commits run no hooks (${hooks.join(', ')}).`,
      'List what they enforce under "checks" in ralphd.yaml.',
    );
  },

  'uncommitted changes': async ({ git }) => {
    const records = await git.fields(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal']);
    if (records.length === 0) return null;
    const paths = namePaths(records.map((record) => record.slice(3)));
    return warn(
      `The loop starts from HEAD. Of your changes to ${paths}, it sees only those to its settings, prompt and task files.`,
      'Commit what the loop should build on.',
    );
  },
};

/** Preflight's items for git itself, and for each trait of this repository that changes how a loop works. */
export async function diagnoseRepository(repository: Repository): Promise<PreflightItem[]> {
  const project = await locateProject(repository.checkout.root);
  const settings = await readSettings(project.git);
  const items = Object.entries(probes).map(async ([name, probe]) => {
    const finding = await probe(project, settings).catch((error: Error) => warn(error.message, null));
    return finding ? [{ name, ...finding }] : [];
  });
  return (await Promise.all(items)).flat();
}

async function inspectSubmodules(parent: Project): Promise<{ path: string; ready: boolean }[]> {
  const found: { path: string; ready: boolean }[] = [];
  for (const { path, project } of await findSubmodules(parent)) {
    const entry = await parent.trees.entryAt('HEAD', path);
    if (entry?.mode === submoduleMode) found.push({ path, ready: !!(await project?.objects.readCommit(entry.id)) });
  }
  return found;
}

async function findCommitHooks({ git, root, commonDir }: Project): Promise<string[]> {
  // ralphd's own value for this setting comes last.
  const configured = (await git.fields(['config', '-z', '--type=path', '--get-all', 'core.hooksPath'])).at(-2);
  const folder = resolve(root, configured ?? join(commonDir, 'hooks'));
  const hooks: string[] = [];
  for (const name of (await readdir(folder).catch(nullIfAbsent)) ?? []) {
    if (!/^(pre-commit|pre-merge-commit|prepare-commit-msg|commit-msg)$/.test(name)) continue;
    if (((await stat(join(folder, name)).catch(nullIfAbsent))?.mode ?? 0) & 0o111) hooks.push(name);
  }
  return hooks;
}
