import { once } from 'node:events';
import { adapters, type StreamParser } from '@ralphd/agents';
import type { TranscriptPage } from '@ralphd/contracts';
import { readableEntry, shorten } from '@ralphd/core';
import type { Bus } from '../bus.ts';
import type { Folders } from '../folders.ts';
import type { IterationRow, Store } from '../store/index.ts';
import { eachLine, readLines, startOfLine } from './lines.ts';
import { type LogFile, openLog, withLog } from './log-file.ts';

const pageSize = 128 << 10;
const streamSize = 120 << 10;
const mostMatches = 200;

/** Reads what agents wrote. A replay and a live view are the same thing: reading on from a cursor, a byte offset. */
export class Transcripts {
  constructor(
    private readonly store: Store,
    private readonly folders: Folders,
    private readonly bus: Bus,
  ) {}

  /** With `catchUp`, a reader that has fallen far behind gets the end instead of the next page. */
  async page(
    iterationId: number,
    place: { after?: number; before?: number; catchUp?: boolean },
  ): Promise<TranscriptPage> {
    const iteration = this.store.iterations.get(iterationId);
    const final = iteration.result !== 'running';
    return withLog(this.folders.iteration(iteration).stdout, async (log) => {
      const size = await log.size();
      const after = place.catchUp && size - (place.after ?? 0) > 8 * pageSize ? undefined : place.after;
      const stop = after === undefined ? Math.min(place.before ?? size, size) : after + pageSize;
      const start = after ?? (await startOfLine(log, Math.max(0, stop - pageSize)));
      const parser = parserOf(iteration);
      const entries: TranscriptPage['entries'] = [];
      let end = start;
      while (end < Math.min(stop, size)) {
        const lines = await readLines(log, end, stop - end, final);
        if (!lines) break;
        for (const { at, line } of eachLine(lines.bytes, end))
          for (const entry of parser.read(line)) entries.push({ at, entry });
        end = lines.end;
      }
      return { entries, start, end, finished: final && end >= size };
    });
  }

  async search(iterationId: number, text: string): Promise<{ at: number; snippet: string }[]> {
    const iteration = this.store.iterations.get(iterationId);
    const wanted = text.toLowerCase();
    // Most of a log can be ruled out unparsed, by a word that JSON would not have escaped.
    const word = wanted
      .split(/[^a-z0-9_ .,:()-]+/)
      .reduce((longest, part) => (part.length > longest.length ? part : longest));
    const matches: { at: number; snippet: string }[] = [];
    for await (const { bytes, position } of this.chunks(iteration, false, wholeLines)) {
      if (!bytes.toString().toLowerCase().includes(word)) continue;
      const parser = parserOf(iteration);
      for (const { at, line } of eachLine(bytes, position)) {
        const readable = parser.read(line).map(readableEntry).join('');
        const found = readable.toLowerCase().indexOf(wanted);
        if (found >= 0) matches.push({ at, snippet: shorten(readable.slice(Math.max(0, found - 60)).trim(), 200) });
        if (matches.length === mostMatches) return matches;
      }
    }
    return matches;
  }

  async *raw(iteration: IterationRow, follow: boolean): AsyncGenerator<Buffer> {
    for await (const { bytes } of this.chunks(iteration, follow, anyBytes)) yield Buffer.from(bytes);
  }

  async *readable(iteration: IterationRow, follow: boolean): AsyncGenerator<string> {
    const parser = parserOf(iteration);
    let midLine = false;
    for await (const { bytes } of this.chunks(iteration, follow, wholeLines)) {
      let text = '';
      for (const entry of parser.read(bytes.toString())) {
        const part = readableEntry(entry);
        if (part === '') continue;
        text += midLine && !(entry.type === 'text' && entry.continues) ? `\n${part}` : part;
        midLine = !part.endsWith('\n');
      }
      if (text) yield text;
    }
    if (midLine) yield '\n';
  }

  private async *chunks(
    iteration: IterationRow,
    follow: boolean,
    read: ChunkReader,
  ): AsyncGenerator<{ bytes: Buffer; position: number }> {
    const log = await openLog(this.folders.iteration(iteration).stdout);
    try {
      for (let position = 0; ; ) {
        const final = !follow || this.store.iterations.get(iteration.id).result !== 'running';
        const chunk = await read(log, position, final);
        if (chunk) yield { bytes: chunk.bytes, position };
        else if (final) return;
        else await once(this.bus, 'output', { signal: AbortSignal.timeout(500) }).catch(() => {});
        position = chunk?.end ?? position;
      }
    } finally {
      await log.close();
    }
  }
}

type ChunkReader = (log: LogFile, position: number, final: boolean) => Promise<{ bytes: Buffer; end: number } | null>;

const wholeLines: ChunkReader = (log, position, final) => readLines(log, position, streamSize, final);

const anyBytes: ChunkReader = async (log, position) => {
  const bytes = await log.read(position, streamSize);
  return bytes.length > 0 ? { bytes, end: position + bytes.length } : null;
};

function parserOf({ agent }: IterationRow): StreamParser {
  return adapters[agent].createParser();
}
