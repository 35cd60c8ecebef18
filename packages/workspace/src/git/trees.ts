import type { FileChange } from '@ralphd/contracts';
import type { FileEdit } from '../workspace.ts';
import { fromRawName, type Git, toRawName } from './git.ts';
import { type Entry, type Folder, folderMode, isFileMode, type Objects, submoduleMode } from './objects.ts';
import { pathSegments, writableSegments } from './paths.ts';

const maxFileBytes = 64 * 2 ** 20;

interface Placement {
  segments: string[];
  entry: Entry | undefined;
}

const asFolder = (entry: Entry | undefined): string | undefined => (entry?.mode === folderMode ? entry.id : undefined);
const asLeaf = (entry: Entry | undefined): Entry | undefined => (entry?.mode === folderMode ? undefined : entry);

/** Reads, compares and edits trees. Each call visits only the folders that it concerns. */
export class Trees {
  constructor(
    private readonly git: Git,
    private readonly objects: Objects,
  ) {}

  async entryAt(tree: string, path: string): Promise<Entry | undefined> {
    const segments = pathSegments(toRawName(path));
    if (!segments) return undefined;
    let entry: Entry | undefined = { mode: folderMode, id: tree };
    for (const name of segments) entry = (await this.open(asFolder(entry))).get(name);
    return entry;
  }

  async readFile(tree: string, path: string): Promise<string | null> {
    const entry = await this.entryAt(tree, path);
    if (!entry || !isFileMode(entry.mode) || (await this.objects.size(entry.id)) > maxFileBytes) return null;
    return (await this.objects.readBlob(entry.id)).toString();
  }

  async listFiles(tree: string, folder: string): Promise<string[]> {
    const prefix = (pathSegments(toRawName(folder)) ?? []).map((name) => `${name}/`).join('');
    const paths: string[] = [];
    await this.compare(undefined, asFolder(await this.entryAt(tree, folder)), prefix, (path, _, entry) => {
      if (entry?.mode !== submoduleMode) paths.push(path);
    });
    return paths;
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    const changes: FileChange[] = [];
    await this.compare(from, to, '', (path, before, after) => {
      changes.push({ path, change: before ? (after ? 'modified' : 'deleted') : 'added' });
    });
    return changes;
  }

  async edit(tree: string, edits: FileEdit[]): Promise<string> {
    const entries = new Map<string, Entry | undefined>();
    for (const { path, content } of edits) {
      entries.set(path, content === null ? undefined : await this.storeText(tree, path, content));
    }
    return this.place(tree, entries);
  }

  async takePaths(tree: string, source: string, paths: string[]): Promise<string> {
    const entries = new Map<string, Entry | undefined>();
    for (const path of paths) entries.set(path, await this.entryAt(source, path));
    return this.place(tree, entries);
  }

  /** `tree` with these entries, by path. An undefined entry deletes its path. */
  async place(tree: string, entries: ReadonlyMap<string, Entry | undefined>): Promise<string> {
    if (entries.size === 0) return tree;
    const placements = [...entries].map(([path, entry]) => ({
      segments: writableSegments(path).map(toRawName),
      entry,
    }));
    return (await this.rebuild(tree, placements))?.id ?? this.objects.writeFolder(new Map());
  }

  private async storeText(tree: string, path: string, content: string): Promise<Entry> {
    const existing = await this.entryAt(tree, path);
    const mode = existing && isFileMode(existing.mode) ? existing.mode : '100644';
    // Text from a CRLF checkout is stored as `git add` would store it, which leaves alone a file stored with CRLF.
    const convert = content.includes('\r\n') && !(await this.readFile(tree, path))?.includes('\r\n');
    const id = convert
      ? await this.git.text(['hash-object', '-w', '--stdin', `--path=${path}`], { input: content })
      : await this.objects.writeBlob(content);
    return { mode, id };
  }

  private async rebuild(tree: string | undefined, placements: Placement[]): Promise<Entry | undefined> {
    const folder = new Map(await this.open(tree));
    const set = (name: string, entry: Entry | undefined): unknown =>
      entry ? folder.set(name, entry) : folder.delete(name);
    const deeper = new Map<string, Placement[]>();
    for (const { segments, entry } of placements) {
      const [name = '', ...rest] = segments;
      if (rest.length === 0) set(name, entry);
      else if (deeper.has(name)) deeper.get(name)?.push({ segments: rest, entry });
      else deeper.set(name, [{ segments: rest, entry }]);
    }
    for (const [name, below] of deeper) {
      const present = folder.get(name);
      set(name, (await this.rebuild(asFolder(present), below)) ?? asLeaf(present));
    }
    return folder.size === 0 ? undefined : { mode: folderMode, id: await this.objects.writeFolder(folder) };
  }

  private async compare(
    from: string | undefined,
    to: string | undefined,
    prefix: string,
    report: (path: string, before: Entry | undefined, after: Entry | undefined) => void,
  ): Promise<void> {
    if (from === to) return;
    const [left, right] = [await this.open(from), await this.open(to)];
    for (const name of [...new Set([...left.keys(), ...right.keys()])].sort()) {
      const [before, after] = [left.get(name), right.get(name)];
      if (before?.id === after?.id && before?.mode === after?.mode) continue;
      if (asLeaf(before) || asLeaf(after)) report(fromRawName(prefix + name), asLeaf(before), asLeaf(after));
      await this.compare(asFolder(before), asFolder(after), `${prefix}${name}/`, report);
    }
  }

  private async open(tree: string | undefined): Promise<Folder> {
    return tree === undefined ? new Map() : this.objects.readFolder(tree);
  }
}
