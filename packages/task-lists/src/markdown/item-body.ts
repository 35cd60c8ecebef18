import type { TaskEdit } from '@ralphd/contracts';
import { fieldNamed, plainWord } from '../field-names.ts';
import { priorityOf } from '../priority.ts';
import { bulletPattern, joinLines, type Line } from './lines.ts';

export type BodyField = Exclude<keyof TaskEdit, 'title'>;

/** Lines under an item that belong together: a nested bullet with all under it, or prose. */
export interface Part {
  field: BodyField;
  lines: Line[];
  text: string;
}

/** The backslashes that `inert` adds. */
const escapes = /^([ \t>]*\d*(?=\\[-*+•.)[])|[ \t]*[a-z *_]{1,34}(?=\\:))\\|\\(?=<!--)/gim;

/** Reads `Depends on: T-1` and the like. A check must say that it is a command, and be written as code. */
function labelledPart(text: string): Pick<Part, 'field' | 'text'> | undefined {
  const [whole, label = ''] = /^[*_]{0,2}([a-z ]{1,30})[*_]{0,2}:[*_]{0,2}\s+/i.exec(text) ?? [''];
  const field = fieldNamed(label)?.meaning;
  const value = text.slice(whole.length);
  if (field === 'criteria' || field === 'dependsOn' || field === 'steps') return { field, text: value };
  if (field === 'priority' && priorityOf(value) !== undefined) return { field, text: value };
  const command = field === 'check' && plainWord(label) !== 'check' && /^(?:`([^`]+)`|`` (.+) ``)$/s.exec(value);
  return command ? { field: 'check', text: command[1] ?? command[2] ?? '' } : undefined;
}

/** Splits at each outermost bullet and each labelled line. */
function blocksOf(body: Line[]): { lines: Line[]; bulletIndent?: number }[] {
  const blocks: { lines: Line[]; bulletIndent?: number; isLabelled: boolean }[] = [];
  for (const line of body) {
    const block = blocks.at(-1);
    const indent = line.text.search(/\S/);
    const isBullet = line.kind === 'text' && bulletPattern.test(line.text);
    const isLabelled = line.kind === 'text' && labelledPart(line.text.trim()) !== undefined;
    const continues =
      block?.bulletIndent === undefined
        ? !isBullet && !isLabelled && !block?.isLabelled
        : indent < 0 || indent > block.bulletIndent;
    if (block && continues) block.lines.push(line);
    else blocks.push({ lines: [line], bulletIndent: isBullet ? indent : undefined, isLabelled });
  }
  return blocks;
}

function withBlankBullet(line: Line): Line {
  return { ...line, text: line.text.replace(bulletPattern, (lead) => ' '.repeat(lead.length)) };
}

/** A nested bullet is a step and other text is the description, unless a label says otherwise. */
export function readBody(body: Line[]): Part[] {
  const parts: Part[] = [];
  for (const { lines, bulletIndent } of blocksOf(body)) {
    const isBullet = bulletIndent !== undefined;
    const written = joinLines(lines.map((line, index) => (isBullet && index === 0 ? withBlankBullet(line) : line)));
    if (!written) continue;
    const { field, text } = labelledPart(written) ?? { field: isBullet ? 'steps' : 'description', text: written };
    const filled = lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
    parts.push({ lines: filled, field, text: text.replace(escapes, '$1') });
  }
  return parts;
}

function hasText(line: Line): boolean {
  return line.text.trim() !== '';
}

/** Keeps a bullet, a label or a comment in a task's text from being read as part of the list. Closes an open fence. */
function inert(text: string): string[] {
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => (labelledPart(line.trim()) ? line.replace(':', '\\:') : line))
    .map((line) => line.replace(/^([\s>]*\d*)([-*+•.)]\s|\[.?\])/, '$1\\$2').replaceAll('<!--', '\\<!--'));
  const fences = lines.flatMap((line) => /^\s*(`{3,}|~{3,})/.exec(line)?.[1] ?? []);
  return fences.length % 2 === 1 ? [...lines, fences.at(-1) ?? ''] : lines;
}

function bullet(label: string, text: string): string[] {
  return inert(text).map((line, index) => (index === 0 ? `- ${label}` : '  ') + line);
}

/** The lines, not yet indented, that `readBody` reads back as this field. */
export function bodyLines(field: BodyField, change: TaskEdit): string[] {
  const { description, steps = [], criteria = [], dependsOn = [], check, priority } = change;
  switch (field) {
    case 'description':
      return description?.trim() ? inert(description) : [];
    case 'steps':
      return steps.flatMap((step) => bullet('', step));
    case 'criteria':
      return criteria.flatMap((criterion) => bullet('Acceptance: ', criterion));
    case 'dependsOn':
      return dependsOn.length > 0 ? bullet('Depends on: ', dependsOn.join(', ')) : [];
    case 'check':
      return check ? bullet('Check command: ', check.includes('`') ? `\`\` ${check} \`\`` : `\`${check}\``) : [];
    case 'priority':
      return priority === undefined ? [] : bullet('Priority: ', String(priority));
  }
}
