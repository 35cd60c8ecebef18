import type { Action, Flow, LoopView } from '../strategy.ts';
import type { AgentReport, AgentStep, TaskState } from '../work.ts';
import { detour } from './detours.ts';
import { describeFailures, nameFailures } from './feedback.ts';
import { judge, queue, remember, roleOf, settle, steps } from './steps.ts';
import { isBuilt, takeHandover, takeVerdict, unspokenQuestion } from './worker.ts';

/** The one task whose purpose is the checks that were red before the loop: it isn't done until they are green. */
export const repairTaskId = 'ralphd-repair';

/** A task lands when its agent claims it, the checks agree and, where one is needed, a reviewer does too. */
export const buildFlow: Flow = (task, view) => {
  const detoured = detour(task, steps.taskWorker);
  if (detoured) return detoured;
  const { outcome } = task;
  switch (outcome.kind) {
    case 'worked':
      if (roleOf(task) === 'reviewer') return afterReview(task, outcome.report, view);
      return [takeHandover(task, outcome.report), ...afterWork(task, outcome.report, view)];
    case 'green':
      if (task.memory.claimed) return [queue(task, steps.reviewer)];
      return tryAgain(task, view, steps.taskWorker, 'The agent did not claim the task.', unclaimed);
    case 'red':
      return tryAgain(
        task,
        view,
        steps.taskWorker,
        `Red checks: ${nameFailures(outcome.failures)}.`,
        describeFailures(outcome.failures),
      );
    case 'landed':
      if (task.id !== repairTaskId || outcome.stillRed.length === 0) return [settle(task, 'done')];
      return tryAgain(
        task,
        view,
        steps.taskWorker,
        `Still red: ${nameFailures(outcome.stillRed)}.`,
        describeFailures(outcome.stillRed),
      );
    default:
      return [queue(task, steps.taskWorker)];
  }
};

const unclaimed =
  'The checks pass on your saved work, but the session ended with no claim. Nothing that you leave running is waited for. Finish the task, then claim it.';

function afterWork(task: TaskState, report: AgentReport, view: LoopView): Action[] {
  if (report.cutShort?.blameless) return [queue(task, steps.taskWorker)];
  if (report.cutShort)
    return tryAgain(task, view, steps.taskWorker, report.cutShort.reason, 'Its work is saved: go on from there.');
  const question = unspokenQuestion(task, report);
  if (question) return [question];
  if (!report.claim) {
    if (report.changed) return judge(task, { kind: 'check' });
    return tryAgain(task, view, steps.taskWorker, 'The agent changed nothing and did not claim the task.', '');
  }
  const needsReviewer = view.settings.review || (!isBuilt(report) && task.spec.check === undefined);
  return judge(task, needsReviewer ? { kind: 'check' } : { kind: 'land' });
}

function afterReview(task: TaskState, report: AgentReport, view: LoopView): Action[] {
  const { approved, objections, stored } = takeVerdict(task, report);
  if (approved) return [stored, ...judge(task, { kind: 'land' })];
  const reason = isBuilt(report)
    ? 'The reviewer did not approve.'
    : 'The agent claimed the task with no change, and no reviewer confirmed it.';
  return [stored, ...tryAgain(task, view, steps.taskWorker, reason, objections)];
}

/** Spends an attempt. The last one parks the task, with its work kept. */
export function tryAgain(task: TaskState, view: LoopView, step: AgentStep, reason: string, detail: string): Action[] {
  return [
    { type: 'spend-attempt', taskId: task.id, reason },
    remember(task, { feedback: `${reason}\n\n${detail}`.trim() }),
    task.attempts + 1 < view.settings.attempts ? queue(task, step) : settle(task, 'failed', reason),
  ];
}
