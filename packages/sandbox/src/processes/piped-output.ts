import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { combineAccess, type Environment } from '@ralphd/contracts';
import type { LaunchRequest } from '../launcher.ts';
import { findProgram, quote } from '../shell.ts';

/** Node drops what a full pipe has yet to take when a program calls `process.exit`, unless its writes block. */
const blockingWrites = `for (const [descriptor, name] of [[1, 'stdout'], [2, 'stderr']])
  if (require('fs').fstatSync(descriptor).isFIFO() && process[name]._handle) process[name]._handle.setBlocking(true);
// Node's realpath stops following symlinks if the last thing that was looked at is a pipe.
require('fs').statSync(__filename);
`;

/**
 * On Linux, `> /dev/stderr` opens the log file again and empties it. Scripts do that, so a check, whose streams share
 * a file, and a `command` agent get pipes. A vendor's CLI keeps plain files: its tools have streams of their own.
 */
export function chooseOutput(request: LaunchRequest, stateDir: string): { request: LaunchRequest; piped: boolean } {
  const { policy, stdoutFile, stderrFile } = request;
  if (process.platform !== 'linux' || (policy.agent !== 'command' && stdoutFile !== stderrFile))
    return { request, piped: false };

  const preload = join(stateDir, 'blocking-writes.cjs');
  if (!existsSync(preload) || readFileSync(preload, 'utf8') !== blockingWrites) writeFileSync(preload, blockingWrites);
  const options = `--require ${JSON.stringify(preload)} ${policy.access.env.NODE_OPTIONS ?? ''}`.trim();
  const access = combineAccess(policy.access, { readable: [preload], env: { NODE_OPTIONS: options } });
  return { request: { ...request, policy: { ...policy, access } }, piped: true };
}

/**
 * Puts a `cat` between each stream and its file, then becomes the command. A `cat` sits out the TERM that ends the
 * launch's other processes, copies what they left, and exits; so none of them can hold the launch open.
 */
export function throughPipes(
  { argv, sandbox }: { argv: string[]; sandbox?: object },
  { stdoutFile, stderrFile }: Pick<LaunchRequest, 'stdoutFile' | 'stderrFile'>,
  [stdoutPipe = '', stderrPipe = '']: string[],
): string[] {
  const program = (name: string): string => quote(findProgram(name, process.env as Environment) ?? `/usr/bin/${name}`);
  const relay = (descriptor: number, pipe: string): string =>
    `(trap '' HUP INT TERM; ${program('cat')} <${quote(pipe)} >&${descriptor} 2>/dev/null 3>&- &); exec ${descriptor}>${quote(pipe)}`;
  // While a sandbox starts, its real stderr waits on descriptor 3.
  const stderr = sandbox ? 3 : 2;
  const script = [
    `${program('mkfifo')} -m 600 ${quote(stdoutPipe, stderrPipe)} || exit 126`,
    relay(1, stdoutPipe),
    stdoutFile === stderrFile ? `exec ${stderr}>&1` : relay(stderr, stderrPipe),
    'exec "$@"',
  ];
  return ['/bin/sh', '-c', script.join('\n'), 'ralphd', ...argv];
}
