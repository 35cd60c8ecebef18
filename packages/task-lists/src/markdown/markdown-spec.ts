import { fieldNamed } from '../field-names.ts';
import type { Source } from '../source.ts';
import { bulletPattern, joinLines, type Line, readLines } from './lines.ts';

/** One text for each outermost bullet, with the lines under it. */
function bulletTexts(lines: Line[]): string[] {
  const blocks: Line[][] = [];
  let outermost = Infinity;
  for (const line of lines) {
    const indent = line.kind === 'text' ? bulletPattern.exec(line.text)?.[1]?.length : undefined;
    if (indent !== undefined && indent <= outermost) {
      outermost = indent;
      blocks.push([{ ...line, text: line.text.replace(bulletPattern, '').replace(/^\[[ xX]\]\s+/, '') }]);
    } else blocks.at(-1)?.push(line) ?? blocks.push([line]);
  }
  return blocks.map(joinLines).filter(Boolean);
}

/**
 * Reads a Markdown file about one task as if it were a JSON spec: each heading is a key, and the text before the
 * first is the description. A field's subheadings stay in it.
 */
export function markdownSpec(source: Source): Record<string, string | string[]> {
  const sections = new Map<string, Line[]>();
  let key = 'overview';
  let fieldDepth = Infinity;
  let isFirstHeading = true;
  for (const line of readLines(source)) {
    if (line.kind === 'comment') continue;
    const { heading } = line;
    const field = heading && fieldNamed(heading.title)?.meaning;
    if (heading && (field || heading.depth <= fieldDepth)) {
      const isTitle = isFirstHeading && heading.depth === 1 && !field;
      if (isTitle) sections.set('subject', [{ ...line, text: heading.title }]);
      else key = heading.title;
      fieldDepth = field ? heading.depth : Infinity;
      isFirstHeading = false;
    } else sections.get(key)?.push(line) ?? sections.set(key, [line]);
  }
  const fields = [...sections].map(([name, lines]): [string, string | string[]] => {
    const field = fieldNamed(name)?.meaning;
    if (field === 'steps' || field === 'criteria' || field === 'dependsOn') return [name, bulletTexts(lines)];
    // What stands under a heading is prose: never a command, a choice of agent or a link that must resolve.
    const isProse = !field || ['title', 'description', 'notes', 'priority'].includes(field);
    return [isProse ? name : `${name} section`, joinLines(lines)];
  });
  return Object.fromEntries(fields);
}
