import { hasEnded, type LoopDetail, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { report } from '../terminal/output.ts';
import { limitsInWords } from '../terminal/wording.ts';
import { stateLine } from './loop-control.ts';
import { inLoop, type LoopInput } from './scope.ts';
import { type SettingsFlags, settingsOf } from './settings-flags.ts';

function withLimits(loop: LoopDetail): string[] {
  return [stateLine(loop), `Limits: ${limitsInWords(loop.limits)}`];
}

export async function resumeLoop(daemon: Daemon, input: LoopInput & SettingsFlags): Promise<void> {
  const flags = settingsOf(input);
  const { client, loopId } = await inLoop(daemon, input);
  const resumed = await client.resumeLoop({ loopId, flags, env: daemon.env });
  report(input, resumed, (loop) =>
    hasEnded(loop.state) ? stateLine(loop) : [...withLimits(loop), `Follow it with \`ralphd loop attach ${loopId}\`.`],
  );
}

export async function changeLoop(daemon: Daemon, input: LoopInput & SettingsFlags): Promise<void> {
  const flags = settingsOf(input);
  if (Object.keys(flags).length === 0)
    throw new UserError('There is nothing to change.', 'Give a flag, such as --parallel 4.');
  const { client, loopId } = await inLoop(daemon, input);
  report(input, await client.changeLoop({ loopId, flags }), withLimits);
}
