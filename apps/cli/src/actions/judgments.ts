import { UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { judgmentLines } from '../terminal/decisions.ts';
import { coloredPatch } from '../terminal/layout.ts';
import { report } from '../terminal/output.ts';
import { type IdInput, inLoop, type LoopInput, projectHere } from './scope.ts';

export async function listJudgments(daemon: Daemon, input: LoopInput & { all?: boolean }): Promise<void> {
  const client = await daemon.connect();
  const scope = input.loop
    ? { loopId: (await inLoop(daemon, input)).loopId }
    : { projectId: (await projectHere(client))?.id };
  report(input, await client.listJudgments({ ...scope, all: input.all }), (judgments) => {
    const open = judgments.find(({ answer }) => answer === null);
    return [
      ...judgments.flatMap((judgment) => [...judgmentLines(judgment), '']),
      open ? `Answer with: ralphd judgment answer ${open.id} "TEXT"` : 'No judgment is open.',
    ];
  });
}

export async function showJudgment(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  const find = async (all: boolean) => (await client.listJudgments({ all })).find(({ id }) => id === input.id);
  const judgment = (await find(false)) ?? (await find(true));
  if (!judgment)
    throw new UserError(
      `There is no judgment ${input.id}.`,
      '`ralphd judgment list` shows the open ones.',
      'not-found',
    );
  const diff = judgment.hasDiff ? await client.getJudgmentDiff({ judgmentId: judgment.id }) : null;
  report(input, { ...judgment, diff }, ({ diff, ...judgment }) => [
    ...judgmentLines(judgment),
    ...(diff ? ['', ...coloredPatch(diff.patch)] : []),
    ...(diff?.truncated ? ['The diff is too long to show in full.'] : []),
  ]);
}

export async function answerJudgment(daemon: Daemon, input: IdInput & { answer: string }): Promise<void> {
  const client = await daemon.connect();
  const judgment = await client.answerJudgment({ judgmentId: input.id, answer: input.answer });
  report(input, judgment, ({ id, answer }) => `Answered judgment ${id}: ${answer}`);
}
