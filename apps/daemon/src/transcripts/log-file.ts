import { fstatSync, readSync } from 'node:fs';
import { type FileHandle, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';

/** An agent's exact bytes, readable from any position whether or not they have been compressed. */
export interface LogFile {
  size(): Promise<number>;
  /** At most `length` bytes. They are only good until the next read. */
  read(position: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

/** A compressed log is a row of gzip members of this many bytes each: `gunzip` reads it whole, and ralphd by parts. */
const blockSize = 1 << 20;

interface BlockIndex {
  size: number;
  /** Where each member starts, and where the last one ends. */
  offsets: number[];
}

const noLog: LogFile = { size: async () => 0, read: async () => Buffer.alloc(0), close: async () => {} };

/** A log that was never written, or has been deleted, reads as empty. */
export async function openLog(path: string): Promise<LogFile> {
  const plain = await openIfPresent(path);
  if (plain) return plainLog(plain);
  const compressed = await openIfPresent(`${path}.gz`);
  return compressed
    ? compressedLog(compressed, JSON.parse(await readFile(`${path}.index`, 'utf8')) as BlockIndex)
    : noLog;
}

export async function withLog<Result>(path: string, use: (log: LogFile) => Promise<Result>): Promise<Result> {
  const log = await openLog(path);
  try {
    return await use(log);
  } finally {
    await log.close();
  }
}

export function readEnd(path: string, length: number): Promise<string> {
  return withLog(path, async (log) => (await log.read(Math.max(0, (await log.size()) - length), length)).toString());
}

async function openIfPresent(path: string): Promise<FileHandle | null> {
  try {
    return await open(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

function plainLog(file: FileHandle): LogFile {
  let buffer = Buffer.alloc(0);
  return {
    size: async () => fstatSync(file.fd).size,
    async read(position, length) {
      // Most logs are far shorter than what is asked for.
      const there = Math.max(Math.min(length, fstatSync(file.fd).size - position), 0);
      if (there === 0) return buffer.subarray(0, 0);
      if (buffer.length < there) buffer = Buffer.allocUnsafe(there);
      // A read from the page cache takes less time than handing it to a thread. Other work gets its turn first.
      await nextTurn();
      return buffer.subarray(0, readSync(file.fd, buffer, 0, there, position));
    },
    close: () => file.close(),
  };
}

function compressedLog(file: FileHandle, { size, offsets }: BlockIndex): LogFile {
  const members = plainLog(file);
  let latest: { number: number; bytes: Buffer } | undefined;
  const block = async (number: number): Promise<Buffer> => {
    const [start = 0, end = 0] = offsets.slice(number, number + 2);
    if (latest?.number !== number)
      latest = { number, bytes: await promisify(gunzip)(await members.read(start, end - start)) };
    return latest.bytes;
  };
  return {
    size: async () => size,
    async read(position, length) {
      const end = Math.min(position + length, size);
      const parts: Buffer[] = [];
      for (let number = Math.floor(position / blockSize); number * blockSize < end; number++) {
        const start = number * blockSize;
        parts.push((await block(number)).subarray(Math.max(position - start, 0), end - start));
      }
      return Buffer.concat(parts);
    },
    close: members.close,
  };
}

/** The plain log goes only once its compressed form is safely on disk. */
export async function compressLog(path: string): Promise<void> {
  const source = await openIfPresent(path);
  if (!source) return;
  const plain = plainLog(source);
  const index: BlockIndex = { size: await plain.size(), offsets: [0] };
  async function* members(): AsyncGenerator<Buffer> {
    for (let position = 0, written = 0; position < index.size || position === 0; position += blockSize) {
      const member = await promisify(gzip)(await plain.read(position, blockSize), { level: 1 });
      written += member.length;
      index.offsets.push(written);
      yield member;
    }
  }
  try {
    await writeFile(`${path}.part`, members(), { flush: true });
    await writeFile(`${path}.index`, JSON.stringify(index), { flush: true });
    await rename(`${path}.part`, `${path}.gz`);
    await rm(path);
  } finally {
    await plain.close();
    await rm(`${path}.part`, { force: true });
  }
}
