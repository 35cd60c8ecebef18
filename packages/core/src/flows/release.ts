import { taskSpec } from '@ralphd/contracts';
import type { Action, Flow, LoopView } from '../strategy.ts';
import { detour } from './detours.ts';
import { describeFailures, nameFailures } from './feedback.ts';
import { approves, queue, settle, steps } from './steps.ts';

/** The task that a failed release leaves. */
export function mendTaskId(releaseId: string): string {
  return `mend-${releaseId}`;
}

export function startRelease(id: string, { settings }: LoopView): Action[] {
  const add: Action = {
    type: 'add',
    task: { kind: 'release', spec: taskSpec({ id, title: 'Release' }), step: { kind: 'release' } },
  };
  if (!settings.release.approve) return [add];
  const question = `The work is merged. Deploy it with: ${settings.release.deploy}`;
  return [add, { type: 'ask', taskId: id, judgment: { kind: 'release', question, options: ['Deploy', 'Not now'] } }];
}

/** A failed deploy or production check becomes a task, with the logs. */
export const releaseFlow: Flow = (task, view) => {
  const detoured = detour(task, steps.taskWorker);
  if (detoured) return detoured;
  const { outcome } = task;
  if (outcome.kind === 'answered') {
    return [
      approves(outcome.answer) ? queue(task, task.step) : settle(task, 'skipped', 'A person put the deploy off.'),
    ];
  }
  if (outcome.kind !== 'red') return [settle(task, 'done')];
  const failed = settle(task, 'skipped', `${nameFailures(outcome.failures)}.`);
  if (view.has(mendTaskId(task.id))) return [failed];
  const spec = taskSpec({
    id: mendTaskId(task.id),
    title: 'Mend what broke the release',
    description: `The release of this branch failed. Find the cause in the project and mend it.\n\n${describeFailures(outcome.failures)}`,
  });
  return [failed, { type: 'add', task: { kind: 'build', spec, step: steps.taskWorker } }];
};
