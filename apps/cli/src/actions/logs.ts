import type { Client } from '@ralphd/client';
import { hasEnded, type Iteration, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { until } from '../daemon/until.ts';
import { oneLine } from '../terminal/layout.ts';
import { colors, print, printJsonArray, printStream } from '../terminal/output.ts';
import { printableText } from '../terminal/printable.ts';
import { inLoop, type LoopInput } from './scope.ts';

interface LogsInput extends LoopInput {
  iteration?: number;
  follow?: boolean;
  raw?: boolean;
}

const pollMs = 250;

export async function printLogs(daemon: Daemon, input: LogsInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  const goesOn = input.follow && input.iteration === undefined;
  let [iteration] = await client.listIterations({ loopId, number: input.iteration, limit: 1 });
  if (goesOn) iteration ??= await nextIteration(client, loopId, 0);
  if (!iteration) {
    const which = input.iteration ?? 'yet';
    throw new UserError(
      `The loop has no iteration ${which}.`,
      `\`ralphd loop show ${loopId}\` says how far it is.`,
      'not-found',
    );
  }
  if (input.json) return printJsonArray(entriesOf(client, iteration.id));
  while (iteration) {
    await printTranscript(client, iteration, input);
    iteration = goesOn ? await nextIteration(client, loopId, iteration.id) : undefined;
  }
}

async function printTranscript(
  client: Client,
  { id, number, title }: Iteration,
  { raw, follow }: LogsInput,
): Promise<void> {
  const { body } = await client.downloadTranscript({ iterationId: id, raw, follow });
  if (!body) return;
  if (!raw) print(colors.bold(`── Iteration ${number}: ${oneLine(printableText(title))}`));
  await printStream(raw && !process.stdout.isTTY ? body : printableChunks(body));
}

async function* printableChunks(bytes: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  for await (const text of bytes.pipeThrough(new TextDecoderStream())) yield printableText(text);
}

async function* entriesOf(client: Client, iterationId: number): AsyncGenerator<string> {
  for (let after = 0; ; ) {
    const page = await client.readTranscript({ iterationId, after });
    for (const { entry } of page.entries) yield JSON.stringify(entry);
    if (page.finished || page.end === after) return;
    after = page.end;
  }
}

/** Waits for the iteration that follows an id. Undefined once the loop has ended without one. */
async function nextIteration(client: Client, loopId: string, afterId: number): Promise<Iteration | undefined> {
  const found = await until(
    Number.POSITIVE_INFINITY,
    async () => {
      const { state } = await client.getLoop({ loopId });
      const next = await oldestAfter(client, loopId, afterId);
      return next || hasEnded(state) ? { next } : null;
    },
    pollMs,
  );
  return found?.next;
}

async function oldestAfter(client: Client, loopId: string, afterId: number): Promise<Iteration | undefined> {
  for (let oldest: Iteration | undefined; ; ) {
    const page = await client.listIterations({ loopId, before: oldest?.id, limit: 20 });
    const later = page.filter(({ id }) => id > afterId);
    oldest = later.at(-1) ?? oldest;
    if (later.length === 0 || later.length < page.length) return oldest;
  }
}
