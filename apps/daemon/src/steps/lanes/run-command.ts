import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Check, CheckResult } from '@ralphd/contracts';
import { failingTests, failureExcerpt, milliseconds, resultOf } from '@ralphd/core';
import { newId } from '../../store/index.ts';
import { readEnd } from '../../transcripts/log-file.ts';
import type { Process } from '../../workplace/loop-lane.ts';
import type { LaneContext } from '../context.ts';

/** The end of a failure's output that is searched for its tests and its excerpt. */
const searchedBytes = 4 << 20;

/** The shell's words for a command that is missing, or isn't executable. */
const couldNotRunCodes = [126, 127];

export type CommandResult = CheckResult & { timedOut: boolean };

/** Runs one check, or a command like one, in the lane's sandbox. Throws if the step is interrupted. */
export async function runCommand(
  context: LaneContext,
  check: Check,
  process: Partial<Process> = {},
): Promise<CommandResult> {
  const { workplace, lane, signal } = context;
  signal.throwIfAborted();
  const { checkTimeout } = workplace.loop.settings;
  const logId = newId();
  const log = workplace.services.folders.checkLog(workplace.loopId, logId);
  mkdirSync(dirname(log), { recursive: true });
  const began = performance.now();
  // CI keeps test runners out of watch mode.
  const env = { CI: 'true', NO_COLOR: '1', RALPHD_LANE: lane.box.id, ...process.env };
  const launched = await lane.launch({
    argv: ['sh', '-c', check.command],
    ...process,
    env,
    stdoutFile: log,
    stderrFile: log,
  });

  let timedOut = false;
  const end = (): void => launched.end();
  const timer = setTimeout(
    () => {
      timedOut = true;
      end();
    },
    Math.min(milliseconds(checkTimeout), 2 ** 31 - 1),
  );
  signal.addEventListener('abort', end);
  if (signal.aborted) end();
  const { code, outOfMemory } = await launched.exited;
  clearTimeout(timer);
  signal.removeEventListener('abort', end);
  signal.throwIfAborted();

  const ran = { durationMs: Math.round(performance.now() - began), logId };
  if (code === 0 && !timedOut) return { ...resultOf(check, { status: 'passed', ...ran }), timedOut };
  const output = await readEnd(log, searchedBytes);
  const ending = timedOut
    ? `It did not finish within ${checkTimeout}.`
    : outOfMemory
      ? 'It ran out of memory.'
      : `It exited with ${code ?? 'a signal'}.`;
  const status = !timedOut && couldNotRunCodes.includes(code ?? 0) ? 'could-not-run' : 'failed';
  const excerpt = `${failureExcerpt(output)}\n${ending}`.trim();
  return { ...resultOf(check, { status, excerpt, failingTests: failingTests(output), ...ran }), timedOut };
}
