import type { TaskSpec } from '@ralphd/contracts';
import { limits, pastLimit } from '../limits.ts';
import type { Source } from '../source.ts';
import { bulletPattern, type Line, readLines } from './lines.ts';

/** A bullet with a box. */
export interface Item {
  line: Line;
  /** The indent, the bullet and the space up to the box. */
  lead: string;
  indent: number;
  /** What is in the box. */
  mark: string;
  /** The rest of the first line. */
  text: string;
  status: TaskSpec['status'];
  /** The later lines that are its own, not a nested box's. */
  body: Line[];
  parent: Item | undefined;
  /** The titles of the headings above it, the nearest first. */
  headings: string[];
  /** Its box is followed by `*`, as Kiro marks an optional task. */
  isStarred: boolean;
}

const boxPattern = /^\[(\s{0,2}| ?(?:[xX✓✔✅]\uFE0F?) ?|[-~/>!?])\](\*(?=\s))?(?![([])\s*(?=\S)/u;

function statusOfBox(mark: string, text: string): TaskSpec['status'] {
  if (/[xX✓✔✅]/u.test(mark)) return 'done';
  return mark === '-' || /^~~[^~]+~~(\s*$|\s+[-–—(])/.test(text) ? 'cancelled' : 'open';
}

function indentOf(text: string): number {
  return (/^[\s>]*/.exec(text)?.[0] ?? '').replaceAll('\t', '    ').length;
}

export function readItems(source: Source): Item[] {
  const items: Item[] = [];
  let headings: { depth: number; title: string }[] = [];
  let titles: string[] = [];
  let enclosing: Item[] = [];
  let followsText = false;

  for (const line of readLines(source)) {
    const { text, kind, heading } = line;
    if (kind === 'comment') continue;
    if (text.trim() === '') {
      enclosing.at(-1)?.body.push(line);
      followsText = false;
      continue;
    }
    const indent = indentOf(text);
    const lead = kind === 'text' ? bulletPattern.exec(text)?.[0] : undefined;
    const isWrappedText = followsText && lead === undefined && kind === 'text' && /^\s*[\p{L}\p{N}`(]/u.test(text);
    if (!isWrappedText) enclosing = enclosing.filter((item) => item.indent < indent);
    followsText = kind === 'text';
    if (heading) {
      headings = [heading, ...headings.filter(({ depth }) => depth < heading.depth)];
      titles = headings.map(({ title }) => title);
      enclosing = [];
      continue;
    }

    const box = lead === undefined ? null : boxPattern.exec(text.slice(lead.length));
    if (lead === undefined || !box) {
      enclosing.at(-1)?.body.push(line);
      continue;
    }
    const [whole, mark = '', star] = box;
    const rest = text.slice(lead.length + whole.length);
    const item: Item = {
      line,
      lead,
      indent,
      mark,
      text: rest,
      status: statusOfBox(mark, rest),
      body: [],
      parent: enclosing.at(-1),
      headings: titles,
      isStarred: star !== undefined,
    };
    if (items.push(item) > limits.tasks) throw pastLimit(source.path, 'tasks');
    if (enclosing.push(item) > limits.nesting) throw pastLimit(source.place(line.offset), 'nesting');
  }
  return items;
}
