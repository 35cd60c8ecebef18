import type { Action, Flow, LoopView } from '../strategy.ts';
import { plural } from '../text.ts';
import type { AgentReport, TaskState } from '../work.ts';
import { detour } from './detours.ts';
import { describeFailures } from './feedback.ts';
import { judge, queue, remember, roleOf, settle, steps } from './steps.ts';
import { isBuilt, takeHandover, takeVerdict, unspokenQuestion } from './worker.ts';

/** A prompt loop's one task. Every green iteration lands; a claim ends it only on a green branch. */
export const outcomeFlow: Flow = (task, view) => {
  const detoured = detour(task, steps.outcomeWorker);
  if (detoured) return detoured;
  const { outcome } = task;
  switch (outcome.kind) {
    case 'worked':
      if (roleOf(task) === 'reviewer') return afterReview(task, outcome.report);
      return [
        takeHandover(task, outcome.report),
        remember(task, { hasBuilt: isBuilt(outcome.report) }),
        ...afterWork(task, outcome.report),
      ];
    case 'red':
      return goOn(task, `Your work is saved, but it did not land.\n\n${describeFailures(outcome.failures)}`);
    case 'landed':
      return [
        remember(task, { hasLandedWork: hasLanded(task) }),
        ...afterLanding(task, view, describeFailures(outcome.stillRed)),
      ];
    default:
      return goOn(task);
  }
};

/** Asked at a landing: this one, or one before it, held more than notes. */
function hasLanded({ memory }: TaskState): boolean {
  return memory.hasLandedWork === true || memory.hasBuilt === true;
}

function goOn(task: TaskState, feedback?: string): Action[] {
  return [...(feedback ? [remember(task, { feedback })] : []), queue(task, steps.outcomeWorker)];
}

function afterWork(task: TaskState, report: AgentReport): Action[] {
  const question = unspokenQuestion(task, report);
  if (question) return [question];
  if (report.claim && report.openListTasks > 0) {
    const feedback = `You claimed the outcome, but the task list has ${plural(report.openListTasks, 'open task')}.`;
    return [
      remember(task, { claimed: false, feedback }),
      ...(report.changed ? judge(task, { kind: 'land' }) : goOn(task)),
    ];
  }
  if (!report.changed && !report.claim) return goOn(task);
  return judge(task, { kind: 'land' });
}

function afterLanding(task: TaskState, view: LoopView, stillRed: string): Action[] {
  if (stillRed) return goOn(task, `These checks must be green before the loop can complete.\n\n${stillRed}`);
  if (!task.memory.claimed) return goOn(task);
  // With nothing to show for the whole loop, only a reviewer can confirm that there was nothing to do.
  return [view.settings.review || !hasLanded(task) ? queue(task, steps.reviewer) : settle(task, 'done')];
}

function afterReview(task: TaskState, report: AgentReport): Action[] {
  const { approved, objections, stored } = takeVerdict(task, report);
  if (approved) return [stored, settle(task, 'done')];
  return [stored, ...goOn(task, `You claimed the outcome, and a reviewer did not confirm it.\n\n${objections}`)];
}
