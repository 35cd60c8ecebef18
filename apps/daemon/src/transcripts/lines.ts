import type { LogFile } from './log-file.ts';

const newline = 10;
const scanSize = 1 << 20;

/** A longer line reaches its parser as only its start. The log keeps all of it. */
const longestLine = 8 << 20;
const startOfLongLine = 16 << 10;

export interface Lines {
  /** Whole lines. Only good until the log's next read. */
  bytes: Buffer;
  /** The cursor after them. */
  end: number;
}

/**
 * The whole lines that start at `position`, about `size` bytes of them; null if there are none yet.
 * A last line with no newline counts only once the log is `final`.
 */
export async function readLines(log: LogFile, position: number, size: number, final: boolean): Promise<Lines | null> {
  const chunk = await log.read(position, size);
  const length = chunk.lastIndexOf(newline) + 1;
  if (length > 0) return { bytes: chunk.subarray(0, length), end: position + length };
  if (chunk.length === 0) return null;

  const end = (await endOfLine(log, position + chunk.length)) ?? (final ? await log.size() : null);
  if (end === null) return null;
  if (end - position <= longestLine) return { bytes: await log.read(position, end - position), end };
  const remark = Buffer.from(`… (a line of ${end - position} bytes; the raw log has all of it)\n`);
  return { bytes: Buffer.concat([await log.read(position, startOfLongLine), remark]), end };
}

/** All of a log that has stopped growing, in pieces of whole lines. */
export async function* allLines(log: LogFile): AsyncGenerator<Buffer> {
  for (
    let lines = await readLines(log, 0, scanSize, true);
    lines;
    lines = await readLines(log, lines.end, scanSize, true)
  )
    yield lines.bytes;
}

async function endOfLine(log: LogFile, from: number): Promise<number | null> {
  for (let position = from; ; position += scanSize) {
    const chunk = await log.read(position, scanSize);
    const found = chunk.indexOf(newline);
    if (found >= 0) return position + found + 1;
    if (chunk.length < scanSize) return null;
  }
}

/** The start of the line that holds the byte at `position`. */
export async function startOfLine(log: LogFile, position: number): Promise<number> {
  for (let end = position, size = 16 << 10; end > 0; end -= size, size = scanSize) {
    const start = Math.max(0, end - size);
    const found = (await log.read(start, end - start)).lastIndexOf(newline);
    if (found >= 0) return start + found + 1;
  }
  return 0;
}

/** Each line as text, with its own cursor. */
export function* eachLine(bytes: Buffer, position: number): Generator<{ at: number; line: string }> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(newline, start) + 1 || bytes.length;
    yield { at: position + start, line: bytes.toString('utf8', start, end) };
    start = end;
  }
}
