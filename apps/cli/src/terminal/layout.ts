import widthOf from 'fast-string-width';
import { colors } from './output.ts';

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function indent(text: string, by = '  '): string[] {
  return text === ''
    ? []
    : text
        .trimEnd()
        .split('\n')
        .map((line) => (by + line).trimEnd());
}

/** Aligns columns. The last may be of any length. */
export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, cell] of row.slice(0, -1).entries()) widths[index] = Math.max(widths[index] ?? 0, widthOf(cell));
  }
  const padded = (cell: string, index: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[index] ?? 0) - widthOf(cell)));
  return cells.map((row) => row.map(padded).join('  ').trimEnd());
}

export function table(headings: string[], rows: string[][], whenEmpty: string): string[] {
  return rows.length === 0 ? [whenEmpty] : columns([headings.map(colors.dim), ...rows]);
}

/** Rows of a label and its value. An empty value leaves its row out. */
export function facts(values: Record<string, string | null | false>): string[] {
  return columns(Object.entries(values).flatMap(([label, value]) => (value ? [[colors.dim(label), value]] : [])));
}

/** Nothing, where there are no lines. */
export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', colors.bold(title), ...indent(lines.join('\n'))];
}

export function coloredPatch(patch: string): string[] {
  const paints: Record<string, (line: string) => string> = { '+': colors.green, '-': colors.red, '@': colors.cyan };
  return patch
    .trimEnd()
    .split('\n')
    .map((line) => paints[line.charAt(0)]?.(line) ?? line);
}
