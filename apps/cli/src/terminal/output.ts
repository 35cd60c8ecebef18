import { pipeline } from 'node:stream/promises';
import picocolors from 'picocolors';
import { printable, printableJson } from './printable.ts';

export interface JsonFlag {
  json?: boolean;
}

const { stdin, stdout, stderr } = process;

export const colors = picocolors.createColors(Boolean(stdout.isTTY && stderr.isTTY && stdout.hasColors()));

export function print(text: string | string[], stream: NodeJS.WriteStream = stdout): void {
  const lines = [text].flat();
  if (lines.length > 0) stream.write(`${lines.join('\n')}\n`);
}

export function printJson(data: unknown): void {
  print(printableJson(JSON.stringify(data, null, 2)));
}

/** Prints the data as JSON, or else as `render` shows its printable copy. */
export function report<Data>({ json }: JsonFlag, data: Data, render: (data: Data) => string | string[]): void {
  if (json) printJson(data);
  else print(render(printable(data)));
}

export function reportDone(flags: JsonFlag, done: { message: string }): void {
  report(flags, done, ({ message }) => message);
}

/** Prints output of any size, no faster than it is read. */
export async function printStream(chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  await pipeline(chunks, stdout, { end: false });
}

export function isTerminal(): boolean {
  return Boolean(stdout.isTTY) && process.env.TERM !== 'dumb';
}

/** Whether there is a person to ask. */
export function canAsk({ json }: JsonFlag): boolean {
  return !json && Boolean(stdin.isTTY) && isTerminal();
}

/** Prints JSON texts as one array, without holding them all. */
export async function printJsonArray(items: AsyncIterable<string>): Promise<void> {
  async function* pieces(): AsyncGenerator<string> {
    let separator = '';
    yield '[';
    for await (const item of items) {
      yield `${separator}\n${printableJson(item)}`;
      separator = ',';
    }
    yield '\n]\n';
  }
  await printStream(pieces());
}
