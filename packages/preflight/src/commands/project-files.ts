import type { ReadProjectFile } from '@ralphd/contracts';
import { parse } from 'smol-toml';
import type { z } from 'zod';

/** Where a monorepo's root is looked for. */
export const foldersAbove = ['../', '../../', '../../../', '../../../../'];

/** Reads each file once, and gives it as if it had been saved with no BOM and with plain line ends. */
export function cleanReader(read: ReadProjectFile): ReadProjectFile {
  const known = new Map<string, Promise<string | null>>();
  return (path) => {
    const text = known.get(path) ?? read(path).then((raw) => (raw === null ? null : cleanText(raw)));
    known.set(path, text);
    return text;
  };
}

export function cleanText(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

export async function existingFiles(read: ReadProjectFile, paths: string[]): Promise<string[]> {
  const texts = await Promise.all(paths.map((path) => read(path)));
  return paths.filter((_, index) => texts[index] !== null);
}

/** Null where the file is missing or broken. Its own tool reports a broken one better than ralphd could. */
export function parseToml<T>(text: string | null, schema: z.ZodType<T>): T | null {
  try {
    return text === null ? null : schema.parse(parse(text));
  } catch {
    return null;
  }
}
