import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { withTemporaryFiles } from '../disk.ts';
import type { Revision } from '../workspace.ts';
import { Batch } from './batch.ts';
import { type Git, joinFields } from './git.ts';

export const folderMode = '40000';
export const submoduleMode = '160000';
export const isFileMode = (mode: string): boolean => mode.startsWith('100');

export interface Entry {
  mode: string;
  id: string;
}

/** One level of a tree, by raw name. */
export type Folder = ReadonlyMap<string, Entry>;

interface GitObject {
  id: string;
  content: Buffer;
}

/** Objects never change, so one bounded cache serves every project. */
const recent = new LRUCache<string, GitObject>({
  max: 4096,
  maxSize: 8 * 2 ** 20,
  sizeCalculation: ({ content }) => content.length + 1,
});
const folders = new LRUCache<string, Folder>({ maxSize: 50_000, sizeCalculation: ({ size }) => size + 1 });
const startsWithId = /^([0-9a-f]{40}|[0-9a-f]{64})(\^\{\w+\})?$/;
const objectHeader = /^([0-9a-f]+) \w+ (\d+)$/;

const store = (writer: Batch, content: string | Buffer): Promise<string> =>
  withTemporaryFiles([content], ([path]) => writer.ask(`${path}\n`, (reply) => reply.line()));

/** Reads and writes a repository's objects, with no process start per object. */
export class Objects {
  readonly emptyTree: string;
  private readonly reader: Batch;
  private readonly blobWriter: Batch;
  private readonly commitWriter: Batch;
  private readonly treeWriter: Batch;

  constructor(
    private readonly git: Git,
    readonly format: string,
  ) {
    this.emptyTree = createHash(format).update('tree 0\0').digest('hex');
    this.reader = new Batch(git, ['cat-file', '--batch-command']);
    this.blobWriter = new Batch(git, ['hash-object', '-w', '--no-filters', '--stdin-paths']);
    this.commitWriter = new Batch(git, ['hash-object', '-w', '-t', 'commit', '--no-filters', '--stdin-paths']);
    this.treeWriter = new Batch(git, ['mktree', '-z', '--missing', '--batch']);
  }

  async readCommit(revision: string): Promise<(Revision & { parents: string[] }) | null> {
    const object = await this.read(`${revision}^{commit}`);
    if (!object) return null;
    const [headers = ''] = object.content.toString().split('\n\n', 1);
    const [tree = '', ...parents] = headers.match(/(?<=^(?:tree|parent) )\w+$/gm) ?? [];
    return { commit: object.id, tree, parents };
  }

  async treeId(treeOrCommit: string): Promise<string> {
    return (await this.require(`${treeOrCommit}^{tree}`)).id;
  }

  async readFolder(treeOrCommit: string): Promise<Folder> {
    const { id, content } = await this.require(`${treeOrCommit}^{tree}`);
    const known = folders.get(id);
    if (known) return known;
    const entries = new Map<string, Entry>();
    for (let start = 0; start < content.length; ) {
      const space = content.indexOf(' ', start);
      const idStart = content.indexOf(0, space) + 1;
      const end = idStart + id.length / 2;
      entries.set(content.toString('latin1', space + 1, idStart - 1), {
        mode: content.toString('latin1', start, space).replace(/^0/, ''),
        id: content.toString('hex', idStart, end),
      });
      start = end;
    }
    folders.set(id, entries);
    return entries;
  }

  async readBlob(id: string): Promise<Buffer> {
    return (await this.require(id)).content;
  }

  size(id: string): Promise<number> {
    return this.reader.ask(`info ${id}\n`, async (reply) => Number(objectHeader.exec(await reply.line())?.[2]));
  }

  writeBlob(content: string | Buffer): Promise<string> {
    return store(this.blobWriter, content);
  }

  writeCommit(content: string): Promise<string> {
    return store(this.commitWriter, content);
  }

  writeFolder(folder: Folder): Promise<string> {
    const records = [...folder].map(([name, { mode, id }]) => {
      const type = { [folderMode]: 'tree', [submoduleMode]: 'commit' }[mode] ?? 'blob';
      return `${mode} ${type} ${id}\t${name}`;
    });
    return this.treeWriter.ask(Buffer.from(joinFields([...records, '']), 'latin1'), (reply) => reply.line());
  }

  private async require(name: string): Promise<GitObject> {
    const object = await this.read(name);
    if (!object) throw new Error(`The repository at ${this.git.cwd} has no object ${name}.`);
    return object;
  }

  private async read(name: string): Promise<GitObject | null> {
    if (/[\n\0]/.test(name)) return null;
    const key = `${this.git.cwd}\0${name}`;
    const object = recent.get(key) ?? (await this.fetch(name));
    if (object && startsWithId.test(name)) recent.set(key, object);
    return object;
  }

  private fetch(name: string): Promise<GitObject | null> {
    return this.reader.ask(`contents ${name}\n`, async (reply) => {
      const [, id, size] = objectHeader.exec(await reply.line()) ?? [];
      return id ? { id, content: (await reply.bytes(Number(size) + 1)).subarray(0, -1) } : null;
    });
  }
}
