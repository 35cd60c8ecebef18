// Runs one session through a vendor's SDK, and prints the CLI's own events. It is bundled by itself.
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';
import which from 'which';
import { claudeEvents } from './sdk/claude-events.ts';
import { codexEvents } from './sdk/codex-events.ts';
import { SdkJob } from './sdk/job.ts';

const sessions = { claude: claudeEvents, codex: codexEvents };

async function* eventLines(jobFile: string): AsyncGenerator<string> {
  try {
    const job = SdkJob.parse(JSON.parse(await readFile(jobFile, 'utf8')));
    const sdk = await import(pathToFileURL(job.entry).href);
    const events = sessions[job.agent](sdk, { ...job, command: await which(job.command) }, await text(process.stdin));
    for await (const event of events) yield `${JSON.stringify(event)}\n`;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}

await pipeline(eventLines(process.argv[2] ?? ''), process.stdout);
