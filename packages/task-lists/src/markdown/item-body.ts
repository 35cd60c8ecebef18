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

export function readBody(body: Line[]): Part[] {
  const blocks: { lines: Line[]; bulletIndent?: number }[] = [];
  for (const line of body) {
    const block = blocks.at(-1);
    const indent = line.text.search(/\S/);
    const startsBullet = line.kind === 'text' && bulletPattern.test(line.text);
    const isLabelled = (each: Line | undefined): boolean =>
      each?.kind === 'text' && Boolean(labelledPart(each.text.trim()));
    const continues =
      block?.bulletIndent === undefined
        ? !startsBullet && !isLabelled(line) && !isLabelled(block?.lines[0])
        : indent < 0 || indent > block.bulletIndent;
    if (block && continues) block.lines.push(line);
    else blocks.push({ lines: [line], bulletIndent: startsBullet ? indent : undefined });
  }
  return blocks.flatMap(({ lines, bulletIndent }): Part[] => {
    const isBullet = bulletIndent !== undefined;
    const blankBullet = (line: Line): Line => ({
      ...line,
      text: line.text.replace(bulletPattern, (lead) => ' '.repeat(lead.length)),
    });
    const text = joinLines(lines.map((line, index) => (isBullet && index === 0 ? blankBullet(line) : line)));
    const filled = lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
    if (!text) return [];
    return [
      {
        lines: filled,
        field: isBullet ? 'steps' : 'description',
        text: text.replace(/\\(?=\[.?\]|<!--)/g, ''),
        ...labelledPart(text),
      },
    ];
  });
}

function hasText(line: Line): boolean {
  return line.text.trim() !== '';
}

/** Keeps a box or a comment in a task's text from being read as part of the list, and closes an open fence. */
function inert(text: string): string[] {
  const lines = text
    .trim()
    .replace(/\[.?\](?=\s)|<!--/g, '\\$&')
    .split(/\r\n?|\n/);
  const fences = lines.flatMap((line) => /^\s*(`{3,}|~{3,})/.exec(line)?.[1] ?? []);
  return fences.length % 2 === 1 ? [...lines, fences.at(-1) ?? ''] : lines;
}

function bullet(text: string): string[] {
  return inert(text).map((line, index) => (index === 0 ? '- ' : '  ') + line);
}

/** The lines, not yet indented, that `readBody` reads back as this field. */
export function bodyLines(field: BodyField, change: TaskEdit): string[] {
  const { description, steps = [], criteria = [], dependsOn = [], check, priority } = change;
  switch (field) {
    case 'description':
      return description?.trim() ? inert(description) : [];
    case 'steps':
      return steps.flatMap((step) => bullet(labelledPart(step) ? `Steps: ${step}` : step));
    case 'criteria':
      return criteria.flatMap((criterion) => bullet(`Acceptance: ${criterion}`));
    case 'dependsOn':
      return dependsOn.length > 0 ? bullet(`Depends on: ${dependsOn.join(', ')}`) : [];
    case 'check':
      return check
        ? `- Check command: ${check.includes('`') ? `\`\` ${check} \`\`` : `\`${check}\``}`
            .replaceAll('\n', '\n  ')
            .split('\n')
        : [];
    case 'priority':
      return priority === undefined ? [] : bullet(`Priority: ${priority}`);
  }
}
