import { UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { taskLines } from '../terminal/decisions.ts';
import { report } from '../terminal/output.ts';
import { inLoop, type LoopInput } from './scope.ts';

export async function showPlan(daemon: Daemon, input: LoopInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  const { plan, judgmentId } = await client.getPlan({ loopId });
  report(input, { ...plan, judgmentId }, ({ prd, tasks }) => [
    prd.trimEnd(),
    ...tasks.flatMap((task) => ['', ...taskLines(task)]),
    ...(judgmentId === null
      ? []
      : ['', `Next: \`ralphd plan approve ${loopId}\`, or \`ralphd plan revise "CHANGES" ${loopId}\`.`]),
  ]);
}

export function approvePlan(daemon: Daemon, input: LoopInput): Promise<void> {
  return answerReview(daemon, input, 'Approve', 'The plan is approved.');
}

export function revisePlan(daemon: Daemon, input: LoopInput & { changes: string }): Promise<void> {
  return answerReview(daemon, input, input.changes, 'The plan goes back to the planner.');
}

async function answerReview(daemon: Daemon, input: LoopInput, answer: string, done: string): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  const { judgmentId } = await client.getPlan({ loopId });
  if (judgmentId === null) {
    throw new UserError(
      'The plan is not under review.',
      `\`ralphd loop show ${loopId}\` says where the loop is.`,
      'conflict',
    );
  }
  report(
    input,
    await client.answerJudgment({ judgmentId, answer }),
    () => `${done} Follow it with \`ralphd loop attach ${loopId}\`.`,
  );
}
