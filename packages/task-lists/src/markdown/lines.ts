import { UserError } from '@ralphd/contracts';
import MarkdownIt from 'markdown-it';
import { limits, pastLimit } from '../limits.ts';
import type { Source } from '../source.ts';

export interface Line {
  /** Without its line end. */
  text: string;
  offset: number;
  /** Code and comments hold no tasks. The line under a heading of `===` or `---` counts as a comment. */
  kind: 'text' | 'code' | 'comment';
  heading?: { depth: number; title: string };
}

const parser = new MarkdownIt({ html: true }).disable(['reference', 'table']);
parser.core.ruler.enableOnly(['normalize', 'block']);

/** Indent or quote marks, then a bullet or a number. */
export const bulletPattern = /^([\s>]*)([-*+•]|\d{1,9}[.)])\s+/;

export function withoutComments(text: string): string {
  return text.includes('<!--') ? text.replace(/(`[^`]*`)|(?<!\\)<!--.*?(?:-->|$)/g, '$1') : text;
}

/** A comment may open anywhere in a line, which is more than CommonMark allows around a list. */
function markComments(lines: Line[]): void {
  let opened: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (opened !== undefined && line.text.includes('-->')) {
      for (const hidden of lines.slice(opened + 1, index + 1)) hidden.kind = 'comment';
      opened = undefined;
    }
    if (opened !== undefined || line.kind === 'code' || !line.text.includes('<!--')) continue;
    const prose = line.text.replace(/`[^`]*`|\\<!--/g, '');
    if (prose.lastIndexOf('<!--') > prose.lastIndexOf('-->')) opened = index;
  }
}

/** The parser finds the code and the headings. Boxes are found by line, as the tools that write these lists do. */
export function readLines(source: Source): Line[] {
  // Text that was pasted from a web page has no-break spaces.
  const spaced = source.text.replaceAll('\u00A0', ' ');
  const texts = spaced.split(/\r\n?|\n/, limits.lines + 1);
  if (texts.length > limits.lines) throw pastLimit(source.path, 'lines');
  const starts = source.lineStarts;
  const lines = texts.map((text, index): Line => ({ text, offset: starts[index] ?? 0, kind: 'text' }));
  const tokens = parser.parse(spaced, {});
  for (const [index, { type, map, tag, level, markup, content }] of tokens.entries()) {
    if (type !== 'fence' && (type !== 'heading_open' || level > 0)) continue;
    const block = lines.slice(...(map ?? [0, 0]));
    const [first] = block;
    const last = block.at(-1);
    if (!first || !last) continue;
    if (type === 'fence') {
      for (const line of block) line.kind = 'code';
      if (level === 0 && !last.text.includes(markup) && /^[ \t]*[-*+] \[ \]/m.test(content)) {
        throw new UserError(
          `${source.place(first.offset)}: this code fence is never closed, so it hides the tasks below.`,
          `Close it with ${markup}.`,
        );
      }
    } else if (!block.some((line) => bulletPattern.test(line.text) && line.text.includes('['))) {
      first.heading = { depth: Number(tag.slice(1)), title: tokens[index + 1]?.content.slice(0, 200) ?? '' };
      if (last !== first) last.kind = 'comment';
    }
  }
  markComments(lines);
  return lines;
}

/** The lines' text without their common indent, and without blank lines at either end. */
export function joinLines(lines: Line[]): string {
  const texts = lines.map((line) => (line.kind === 'code' ? line.text : withoutComments(line.text)).trimEnd());
  const indent = texts.reduce((least, text) => (text ? Math.min(least, text.search(/\S/)) : least), Infinity);
  return texts
    .map((text) => text.slice(indent))
    .join('\n')
    .trim();
}
