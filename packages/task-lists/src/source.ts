import { posix } from 'node:path';
import { type ReadProjectFile, UserError } from '@ralphd/contracts';
import type { Edit } from 'jsonc-parser';
import { limits, pastLimit } from './limits.ts';
import type { TextFile } from './task-list.ts';

/** A file that is being read. Offsets count from the start of `text`, which leaves out the BOM. */
export class Source {
  readonly path: string;
  readonly text: string;
  #lineStarts: number[] | undefined;

  constructor(readonly file: TextFile) {
    this.path = file.path;
    if (file.content.length > limits.characters) throw pastLimit(file.path, 'characters');
    this.text = file.content.replace(/^\uFEFF/, '');
    if (this.text.includes('\0')) throw new UserError(`${file.path} is not UTF-8 text.`, 'Save it as UTF-8.');
  }

  get lineEnd(): string {
    return /\r\n?|\n/.exec(this.text)?.[0] ?? '\n';
  }

  get lineStarts(): number[] {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    return this.#lineStarts;
  }

  /** `file:line:column`. */
  place(offset: number): string {
    const starts = this.lineStarts;
    let line = 0;
    for (let step = 2 ** 25; step >= 1; step /= 2) if ((starts[line + step] ?? Infinity) <= offset) line += step;
    return `${this.path}:${line + 1}:${offset - (starts[line] ?? 0) + 1}`;
  }

  /** One pass over the text, however many edits there are. */
  edited(edits: Edit[]): TextFile {
    let content = this.file.content.slice(0, this.file.content.length - this.text.length);
    let copied = 0;
    for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
      content += this.text.slice(copied, edit.offset) + edit.content;
      copied = edit.offset + edit.length;
    }
    return { path: this.path, content: content + this.text.slice(copied) };
  }
}

export async function readSource(path: string, read: ReadProjectFile): Promise<Source | null> {
  const content = await read(path);
  return content === null ? null : new Source({ path, content });
}

/** Where a pointer in a list leads from `folder`, or null if that is outside the project or inside `.git`. */
export function pathInProject(folder: string, pointer: string): string | null {
  const slashed = pointer.replaceAll('\\', '/');
  if (/^([/~]|[a-z]+:)/i.test(slashed) || slashed.length > 1000 || slashed.includes('\0')) return null;
  const path = posix.join(folder, slashed);
  return /(^|\/)(\.\.|\.git)(\/|$)/i.test(path) ? null : path;
}

/** Maps a few items at a time, so that a long list doesn't open thousands of files at once. */
export async function mapInBatches<Item, Result>(
  items: Item[],
  map: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += 50) {
    results.push(...(await Promise.all(items.slice(start, start + 50).map((item, at) => map(item, start + at)))));
  }
  return results;
}
