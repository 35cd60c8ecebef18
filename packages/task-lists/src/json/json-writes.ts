import { type Edit, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import type { TextFile } from '../task-list.ts';
import { containerOffsets } from './container-offsets.ts';
import { childNode, type JsonDocument } from './json-document.ts';

export interface JsonWrite {
  /** An object or an array. */
  path: JSONPath;
  /** Keys to replace or add. A number appends to an array. */
  values: [key: string | number, value: unknown][];
}

interface Layout {
  lineEnd: string;
  indentUnit: string;
}

function spaceBefore(text: string, offset: number): string {
  const before = text.slice(0, offset);
  return before.slice(before.trimEnd().length);
}

function isOnOneLine(text: string, node: Node): boolean {
  return !/[\r\n]/.test(text.slice(node.offset, node.offset + node.length));
}

/** `gap` is the space before the value's key. It holds the line break and the indent, if the value has its own line. */
function render(value: unknown, gap: string, onOneLine: boolean, layout: Layout): string {
  const indent = /[\r\n]([ \t]*)$/.exec(gap)?.[1];
  if (gap === '') return JSON.stringify(value);
  if (onOneLine || indent === undefined) return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  return JSON.stringify(value, null, layout.indentUnit).replaceAll('\n', layout.lineEnd + indent);
}

/** `text` starts at the container, and `indent` is that of its line. New members copy the layout of the last one. */
function containerEdits(text: string, indent: () => string, { values }: JsonWrite, layout: Layout): Edit[] {
  const container = parseTree(text);
  if (!container) return [];
  const last = container.children?.at(-1);
  const gap = last ? spaceBefore(text, last.offset) : layout.lineEnd + indent() + layout.indentUnit;
  const edits: Edit[] = [];
  const added: string[] = [];
  for (const [key, value] of values) {
    const old = typeof key === 'string' ? childNode(container, key) : undefined;
    const model = old ?? (last?.type === 'property' ? last.children?.[1] : last);
    const content = render(value, gap, Boolean(model?.children?.length && isOnOneLine(text, model)), layout);
    if (old) edits.push({ offset: old.offset, length: old.length, content });
    else added.push(gap + (typeof key === 'string' ? `${JSON.stringify(key)}:${gap && ' '}${content}` : content));
  }
  if (added.length === 0) return edits;
  if (last) return [...edits, { offset: last.offset + last.length, length: 0, content: `,${added.join()}` }];
  return [{ offset: 1, length: container.length - 2, content: added.join() + layout.lineEnd + indent() }];
}

/**
 * Finds these containers in one pass, and then gives the edits for a write to any of them. jsonc-parser's `modify`
 * would parse the whole file for each one, and reformat the lines around it.
 */
export function jsonEditor(document: JsonDocument, paths: JSONPath[]): (write: JsonWrite) => Edit[] {
  const { text, lineEnd } = document.source;
  const layout = { lineEnd, indentUnit: /^[ \t]+/m.exec(text)?.[0] ?? '  ' };
  const offsets = containerOffsets(text, paths);
  return (write) => {
    const start = offsets.get(JSON.stringify(write.path)) ?? text.length;
    const indent = (): string => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start) + 1))?.[0] ?? '';
    return containerEdits(text.slice(start), indent, write, layout).map((edit) => ({
      ...edit,
      offset: start + edit.offset,
    }));
  };
}

/** Changes these values and no other character. */
export function writeJson(document: JsonDocument, writes: JsonWrite[]): TextFile {
  const paths = writes.map((write) => write.path);
  return document.source.edited(writes.flatMap(jsonEditor(document, paths)));
}
