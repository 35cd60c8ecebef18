import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LRUCache } from 'lru-cache';
import { readIfPresent } from '../disk.ts';
import type { GitSettings } from '../git/environment.ts';
import type { Git } from '../git/git.ts';
import type { Project } from '../project/project.ts';
import { customFilters, type Identity, readIdentity, readSettings } from '../project/settings.ts';
import { findSubmodules } from '../project/submodules.ts';

/** What every lane takes from its project. */
export interface Template {
  project: Project;
  /** The project's git, made safe to point at an agent's files. */
  git: Git;
  settings: Map<string, string>;
  identity: Identity | null;
  excludes: string;
  /** Ignore rules for what tools install, which is never anyone's work. */
  installed: string[];
  attributes: string;
  /** The project's tags and branches as a clone would have them. */
  packedRefs: string;
  submodules: { path: string; template: Template }[];
}

/** A lane is a whole, ordinary work tree, whatever the user's checkout is. */
const laneSettings: GitSettings = {
  'core.sparseCheckout': 'false',
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'core.ignoreStat': 'false',
  'core.trustctime': 'true',
  'core.checkStat': 'default',
  'core.fileMode': 'true',
  'core.symlinks': 'true',
  'index.sparse': 'false',
};

const installedFolders = ['node_modules', '.venv', '__pycache__', '.pytest_cache'];

const templates = new LRUCache<Project, Template>({
  max: 64,
  ttl: 10_000,
  ignoreFetchAbort: true,
  fetchMethod: (project) => readTemplate(project),
});

/** Read at most every few seconds, since it takes several git processes and rarely changes. */
export const templateOf = (project: Project): Promise<Template> => templates.forceFetch(project);

async function readTemplate(project: Project): Promise<Template> {
  const { git, root, commonDir } = project;
  const [settings, identity, refs, found] = await Promise.all([
    readSettings(git),
    readIdentity(git),
    git.text(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags']),
    findSubmodules(project),
  ]);
  const userRules = async (key: string, globalName: string, localName: string): Promise<string> => {
    const configured = settings.get(key)?.replace(/^~(?=\/)/, homedir());
    const usual = join(git.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', globalName);
    const paths = [configured ? resolve(root, configured) : usual, join(commonDir, 'info', localName)];
    // Git too carries on without a file of rules that it can't read.
    return (await Promise.all(paths.map((path) => readIfPresent(path).catch(() => '')))).join('\n');
  };
  const committed = await project.objects.readFolder('HEAD').catch(() => new Map());
  const submodules: Template['submodules'] = [];
  for (const { path, project } of found) if (project) submodules.push({ path, template: await readTemplate(project) });
  return {
    project,
    git: git.with({ settings: { ...laneSettings, ...confineFilters(settings, commonDir) } }),
    settings,
    identity,
    excludes: await userRules('core.excludesfile', 'ignore', 'exclude'),
    installed: installedFolders.filter((name) => !committed.has(name)).map((name) => `${name}/`),
    attributes: await userRules('core.attributesfile', 'attributes', 'attributes'),
    packedRefs: refs && `${refs.replaceAll(' refs/heads/', ' refs/remotes/origin/')}\n`,
    submodules,
  };
}

/** Filters run in the lane, outside the sandbox. Only Git LFS may, and not against a server that the agent names. */
function confineFilters(settings: Map<string, string>, commonDir: string): GitSettings {
  const disabled = customFilters(settings).flatMap((name) =>
    ['clean', 'smudge', 'process', 'required'].map((key) => [`filter.${name}.${key}`, '']),
  );
  return {
    ...Object.fromEntries(disabled),
    'lfs.url': pathToFileURL(commonDir).href,
    'lfs.skipDownloadErrors': 'true',
  };
}
