import type { TranscriptEntry, TranscriptPage } from '@ralphd/contracts';

type Entry<Type> = Extract<TranscriptEntry, { type: Type }>;

export interface ToolUse {
  key: string;
  /** Null when the call lies before the entries at hand. */
  call: Entry<'tool_call'> | null;
  result: Entry<'tool_result'> | null;
}

export type Row = {
  key: string;
  /** The cursors of its entries, for finding a search hit. */
  cursors: number[];
} & (Entry<'text' | 'thinking' | 'todos' | 'notice' | 'raw'> | { type: 'tools'; uses: ToolUse[] });

/** Long joined text goes on in a new row at a line break, so that only what is in view is rendered. */
const longText = 2000;
const longestText = 20_000;
const stretchBytes = 4096;
const longestRun = 100;

function onlyLooks(use: ToolUse | undefined): boolean {
  return use?.call?.tool === 'read' || use?.call?.tool === 'search';
}

/** Joins pieces of text, pairs each tool call with its result, and folds runs of reads and searches. Text at the cursor `match` gets its own row. */
export function toRows(pages: TranscriptPage[], match?: number): Row[] {
  const rows: Row[] = [];
  const awaited = new Map<string, { use: ToolUse; row: Row }>();

  const addUse = (use: ToolUse, at: number): Row => {
    const last = rows.at(-1);
    if (last?.type === 'tools' && last.uses.length < longestRun && onlyLooks(last.uses[0]) && onlyLooks(use)) {
      last.uses.push(use);
      last.cursors.push(at);
      return last;
    }
    const row: Row = { type: 'tools', key: use.key, cursors: [at], uses: [use] };
    rows.push(row);
    return row;
  };

  for (const { at, entry, key } of keyed(pages)) {
    const last = rows.at(-1);
    if (entry.type === 'tool_call') {
      const use = { key, call: entry, result: null };
      awaited.set(entry.id, { use, row: addUse(use, at) });
    } else if (entry.type === 'tool_result') {
      const waiting = awaited.get(entry.id);
      awaited.delete(entry.id);
      if (waiting) {
        waiting.use.result = entry;
        waiting.row.cursors.push(at);
      } else addUse({ key, call: null, result: entry }, at);
    } else if (
      entry.type === 'text' &&
      entry.continues &&
      last?.type === 'text' &&
      ![at, last.cursors[0]].includes(match) &&
      !isFull(last, entry.text, at)
    ) {
      last.text += entry.text;
      last.cursors.push(at);
    } else {
      // The list says all that the call which wrote it does.
      if (entry.type === 'todos' && last?.type === 'tools' && last.uses[0]?.call?.tool === 'plan') rows.pop();
      rows.push({ ...entry, key, cursors: [at] });
    }
  }
  return rows;
}

function isFull({ text, cursors }: Row & { text: string }, next: string, at: number): boolean {
  if (text.length < longText || !(text.endsWith('\n') || next.startsWith('\n'))) return false;
  // Cutting by the place in the log gives the same rows, whichever pages are in memory.
  const startsStretch = Math.floor(at / stretchBytes) !== Math.floor((cursors.at(-1) ?? at) / stretchBytes);
  return text.length > longestText || (startsStretch && !endsInCodeBlock(text));
}

function endsInCodeBlock(text: string): boolean {
  return text.split('```').length % 2 === 0;
}

/** In pixels, until the row has been measured. */
export function estimateHeight(row: Row | undefined): number {
  return row?.type === 'text' ? 12 + 21 * row.text.trim().split('\n').length : 28;
}

/** One line of the log can give several entries; a key tells them apart, whichever pages are in memory. */
function* keyed(pages: TranscriptPage[]): Generator<{ at: number; entry: TranscriptEntry; key: string }> {
  let previous = -1;
  let place = 0;
  for (const { at, entry } of pages.flatMap((page) => page.entries)) {
    place = at === previous ? place + 1 : 0;
    previous = at;
    yield { at, entry, key: `${at}.${place}` };
  }
}
