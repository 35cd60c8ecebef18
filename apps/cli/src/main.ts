import { fileURLToPath } from 'node:url';
import { exitCodes } from '@ralphd/contracts';
import { CommanderError } from 'commander';
import { Daemon } from './daemon/daemon.ts';
import { createProgram } from './program/program.ts';
import { reportFailure } from './terminal/failure.ts';

/** What a shell reports for a program that SIGPIPE ended. */
const readerGone = 141;

const daemon = new Daemon(fileURLToPath(new URL('daemon.js', import.meta.url)), process.env);

// Loops live in the daemon, so leaving when nobody reads any more loses nothing.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => process.exit(readerGone));

try {
  await createProgram(async (load, input) => {
    const action = await load();
    process.exitCode = (await action(daemon, input as never)) ?? 0;
  }).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : exitCodes.badInput;
  else process.exitCode = reportFailure(error);
}
// Don't wait for sockets to close, only for the output to leave.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
