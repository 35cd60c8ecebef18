import { existsSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve } from 'node:path';
import { type FileChange, type Project, type ReadProjectFile, UserError } from '@ralphd/contracts';
import { discoverCommands, type ProjectCommands } from '@ralphd/preflight';
import { openRepository, type Repository } from '@ralphd/workspace';
import { LRUCache } from 'lru-cache';
import { CheckoutFiles, isInside } from '../settings/checkout-files.ts';
import { userSettingsPath } from '../settings/load.ts';
import type { Store } from '../store/index.ts';

/** A project with its repository open. The project's folder may lie below the repository's root, as in a monorepo. */
export class Site {
  private readonly discovered = new LRUCache<string, Promise<ProjectCommands>>({ max: 200 });

  constructor(
    readonly project: Project,
    readonly repository: Repository,
    private readonly home: string,
  ) {}

  /** `named` are absolute paths that the user gave, which may be outside the repository. */
  checkoutFiles(...named: (string | undefined)[]): CheckoutFiles {
    return new CheckoutFiles(this.project.path, this.repository.checkout.root, [userSettingsPath(this.home), ...named]);
  }

  /** A file's path from the project's folder; or its absolute path, if it lies outside the repository. */
  nameOf(path: string): string {
    const absolute = resolve(this.project.path, path);
    return isInside(this.repository.checkout.root, absolute) ? relative(this.project.path, absolute) : absolute;
  }

  /** From the repository's root. Null for a path outside it. */
  gitPath(path: string): string | null {
    const joined = posix.join(this.repository.checkout.prefix, path);
    return isAbsolute(path) || joined.startsWith('../') ? null : joined;
  }

  readerOf(tree: string): ReadProjectFile {
    return async (path) => {
      const gitPath = this.gitPath(path);
      return gitPath === null ? null : this.repository.readFile(tree, gitPath);
    };
  }

  discover(tree: string): Promise<ProjectCommands> {
    const commands = this.discovered.get(tree) ?? discoverCommands(this.readerOf(tree));
    this.discovered.set(tree, commands);
    commands.catch(() => this.discovered.delete(tree));
    return commands;
  }

  /** Between two trees, with paths from the project's folder. */
  async changes(from: string, to: string): Promise<FileChange[]> {
    const { prefix } = this.repository.checkout;
    const changes = await this.repository.changes(from, to);
    return prefix === ''
      ? changes
      : changes.map(({ path, change }) => ({ path: posix.relative(`/${prefix}`, `/${path}`), change }));
  }

  /** Files outside the repository are passed over. */
  editTree(tree: string, files: { path: string; content: string }[]): Promise<string> {
    const edits = files.flatMap(({ path, content }) => {
      const gitPath = this.gitPath(path);
      return gitPath === null ? [] : [{ path: gitPath, content }];
    });
    return this.repository.editTree(tree, edits);
  }

  takePaths(tree: string, source: string, paths: string[]): Promise<string> {
    return this.repository.takePaths(
      tree,
      source,
      paths.flatMap((path) => this.gitPath(path) ?? []),
    );
  }
}

/** One open repository per project, since each keeps git processes warm. */
export class Sites {
  private readonly open = new Map<string, Site>();

  constructor(
    private readonly store: Store,
    private readonly home: string,
  ) {}

  /** The project that a folder belongs to, added if it is new. */
  async at(path: string): Promise<Site> {
    if (!isAbsolute(path))
      throw new UserError(`"${path}" is not an absolute path.`, "Give the whole path of the project's folder.");
    const known = this.store.projects.find(path);
    if (known && this.open.has(known.id)) return this.of(known.id);
    const repository = await openRepository(path);
    const { root, prefix } = repository.checkout;
    const folder = projectFolder(root, resolve(root, prefix));
    const project = this.store.projects.find(folder) ?? this.add(folder);
    if (folder === resolve(root, prefix) && !this.open.has(project.id))
      this.open.set(project.id, new Site(project, repository, this.home));
    return this.of(project.id);
  }

  async of(projectId: string): Promise<Site> {
    const cached = this.open.get(projectId);
    if (cached?.repository.checkout.gitFolders.every(existsSync)) return cached;
    const project = this.store.projects.get(projectId);
    const site = new Site(project, await openRepository(project.path), this.home);
    this.open.set(projectId, site);
    return site;
  }

  private add(folder: string): Project {
    const project = this.store.projects.add(folder);
    this.store.events.add(null, { topic: 'project', level: 'quiet', text: `Added the project ${project.name}` });
    return project;
  }
}

const projectMarks = [
  'ralphd.yaml',
  'package.json',
  'Cargo.toml',
  'go.mod',
  'pyproject.toml',
  'Makefile',
  '.agent',
  '.ralph',
  'PROMPT.md',
];

/** A package of a monorepo is a project of its own. A plain subfolder, such as `src`, belongs to the one above it. */
function projectFolder(root: string, folder: string): string {
  const isProject = folder === root || projectMarks.some((mark) => existsSync(join(folder, mark)));
  return isProject ? folder : projectFolder(root, resolve(folder, '..'));
}
