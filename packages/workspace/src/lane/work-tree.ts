import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfAbsent, readIfPresent } from '../disk.ts';
import { fromRawName, type Git, GitError, joinFields, splitFields, toRawName } from '../git/git.ts';
import { submoduleMode } from '../git/objects.ts';
import { parentsOf } from '../git/paths.ts';
import type { Template } from './template.ts';

/** How the files differ from the index, by raw name. */
interface Scan {
  modified: string[];
  deleted: string[];
  untracked: string[];
  /** Folders with a `.git` of their own, which git does not look into. */
  repositories: string[];
}

const emptyScan = (): Scan => ({ modified: [], deleted: [], untracked: [], repositories: [] });

/** A change to one of these can turn a file that stays behind into an untracked one. */
const uncoversFiles = /(^|\/)\.git(ignore|modules)$/;

/** An ignore rule for exactly this path. */
export const ignoreRule = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`;

/**
 * A folder of untrusted files, tracked by the project's git through a private index. It uses neither `git add` nor
 * `git status`: they run git inside nested repositories, with those repositories' settings.
 */
export class WorkTree {
  readonly index: string;
  private readonly git: Git;
  /** Names the tree that the index holds. Absent while that is in doubt. */
  private readonly treeNote: string;
  private readonly excludes: string[];

  constructor(
    private readonly template: Template,
    dir: string,
    private readonly privateDir: string,
    /** Paths that snapshots leave out, whatever the ignore files say. */
    private readonly placed: string[] = [],
  ) {
    this.index = join(privateDir, 'index');
    this.treeNote = join(privateDir, 'tree');
    this.excludes = [...template.installed, ...placed.map(ignoreRule)].map((rule) => `--exclude=${rule}`);
    this.git = template.git.with({ cwd: dir, variables: { GIT_WORK_TREE: dir, GIT_INDEX_FILE: this.index } });
  }

  async snapshot(): Promise<string> {
    const isWanted = (raw: string): boolean => !this.placed.includes(fromRawName(raw));
    const known = await readIfPresent(this.treeNote);
    const { modified, deleted, untracked } = await this.scanIntoRepositories();
    const [present, absent] = [[...modified, ...untracked].filter(isWanted), deleted.filter(isWanted)];
    if (known && present.length + absent.length === 0) return known;
    await this.forget(absent);
    if (present.length > 0)
      await this.write(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], present);
    const [tree = ''] = (await this.write(['write-tree'])).split('\n');
    writeFileSync(this.treeNote, tree);
    return tree;
  }

  async checkout(tree: string, untouched = false): Promise<void> {
    mkdirSync(this.privateDir, { recursive: true });
    try {
      await this.moveTo(tree, untouched);
    } catch {
      // The index is only a cache, and a crash or a pruned object can spoil it.
      for (const file of [this.treeNote, this.index]) rmSync(file, { force: true });
      await this.moveTo(tree, false);
    }
    // Whatever changes the index removes the note first.
    if (!existsSync(this.treeNote)) writeFileSync(this.treeNote, tree);
  }

  async ignored(): Promise<string[]> {
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', ...this.excludes];
    const entries = splitFields(await this.read(args)).map(fromRawName);
    const nameOf = (entry: string): string => entry.replace(/\/$/, '');
    // Git also names a folder that holds nothing but ignored entries.
    const passedOver = new Set([...this.placed, ...[...entries.map(nameOf), ...this.placed].flatMap(parentsOf)]);
    return entries.filter((entry) => !passedOver.has(nameOf(entry)));
  }

  async hasLostEveryFile(): Promise<boolean> {
    const tracked = splitFields(await this.read(['ls-files', '-z']));
    return tracked.length === (await this.scan()).deleted.length && tracked.length > 0;
  }

  private async moveTo(tree: string, untouched: boolean): Promise<void> {
    const known = existsSync(this.index) && (await readIfPresent(this.treeNote));
    const { modified, deleted, untracked, repositories } = known && untouched ? emptyScan() : await this.scan();
    if (known && modified.length + deleted.length === 0) {
      // Given both trees, git looks only at the files that differ.
      if (known !== tree) await this.write(['read-tree', '--reset', '-u', known, tree]);
      const changes = await this.template.project.trees.changes(known, tree);
      if (untracked.length + repositories.length === 0 && !changes.some(({ path }) => uncoversFiles.test(path))) return;
    } else {
      // Otherwise git would take files behind a symlinked folder for present.
      await this.forget(deleted);
      await this.write(['read-tree', '--reset', '-u', tree]);
    }
    // Removing an untracked ignore file uncovers more.
    while (/\.gitignore"?$/m.test(await this.read(['clean', '-ffd', ...this.excludes])));
  }

  /** Git looks into any folder that has an entry in the index, so each nested repository gets one for a moment. */
  private async scanIntoRepositories(): Promise<Scan> {
    const opened = new Set<string>();
    for (;;) {
      const scan = await this.scan();
      const closed = scan.repositories.filter((folder) => !opened.has(folder));
      if (closed.length === 0) return scan;
      for (const folder of closed) opened.add(folder);
      const anyId = this.template.project.objects.emptyTree;
      const entries = closed.map((folder) => `100644 ${anyId}\t${folder}.ralphd-placeholder`);
      await this.write(['update-index', '-z', '--index-info'], entries);
    }
  }

  private async scan(): Promise<Scan> {
    const [differences, others] = await Promise.all([
      this.read(['diff-files', '--raw', '-z', '--ignore-submodules=dirty']),
      this.read(['ls-files', '-z', '--others', '--exclude-standard', ...this.excludes]),
    ]);
    const scan = emptyScan();
    for (const path of splitFields(others)) (path.endsWith('/') ? scan.repositories : scan.untracked).push(path);
    for (const [, mode, status, path = ''] of differences.matchAll(/:(\d+) \d+ \w+ \w+ (\w)\0([^\0]+)\0/g)) {
      if (mode === submoduleMode && status === 'M') continue;
      // Git reports a pipe in a file's place as an edit, and says nothing of a repository there.
      const present = await lstat(Buffer.from(`${toRawName(this.git.cwd)}/${path}`, 'latin1')).catch(nullIfAbsent);
      const isStorable = status !== 'D' && (present?.isFile() || present?.isSymbolicLink());
      (isStorable ? scan.modified : scan.deleted).push(path);
      if (present?.isDirectory()) scan.repositories.push(`${path}/`);
    }
    return scan;
  }

  private async forget(paths: string[]): Promise<void> {
    if (paths.length > 0) await this.write(['update-index', '--force-remove', '-z', '--stdin'], paths);
  }

  /** Calls on a lane take turns, so a lock on its index can only be left from a crash. */
  private write(args: string[], fields?: string[]): Promise<string> {
    for (const file of [this.treeNote, `${this.index}.lock`]) rmSync(file, { force: true });
    return this.read(args, fields && Buffer.from(joinFields(fields), 'latin1'));
  }

  private async read(args: string[], input?: Buffer): Promise<string> {
    const { stdout, stderr } = await this.git.run(args, { input });
    // Git only warns of a folder of the lane that it can't enter, and leaves its files out.
    if (/^(?!.*'\/).*Permission denied/m.test(stderr)) throw new GitError(args, stderr.trim());
    return stdout.toString('latin1');
  }
}
