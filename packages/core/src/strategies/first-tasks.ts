import { type Settings, type TaskSpec, taskSpec } from '@ralphd/contracts';
import { steps } from '../flows/steps.ts';
import type { TaskDraft } from '../strategy.ts';
import { firstLine } from '../text.ts';
import type { Step, TaskKind } from '../work.ts';

const baselineTaskId = 'ralphd-baseline';

export function choreTask(id: string, title: string, kind: 'survey' | 'merge'): TaskDraft {
  return { kind: 'chore', spec: taskSpec({ id, title }), step: { kind } };
}

export function baselineTask(): TaskDraft {
  return choreTask(baselineTaskId, 'Check the baseline', 'survey');
}

/** With no `outcome`, the prompt file is read in its place before each iteration. */
export function outcomeTask(title: string, outcome = ''): TaskDraft {
  return {
    kind: 'outcome',
    spec: taskSpec({ id: 'ralphd-outcome', title, description: outcome }),
    step: steps.outcomeWorker,
  };
}

export function planTask(requirements: string): TaskDraft {
  const title = `Plan: ${firstLine(requirements, 70)}`;
  return { kind: 'plan', spec: taskSpec({ id: 'ralphd-plan', title, description: requirements }), step: steps.planner };
}

export function listedTask(spec: TaskSpec): TaskDraft {
  return { kind: 'build', spec, step: steps.taskWorker };
}

export function proposalTask({
  id,
  title,
  description,
}: {
  id: number;
  title: string;
  description: string;
}): TaskDraft {
  return { ...listedTask(taskSpec({ id: `proposal-${id}`, title, description })), proposalId: id };
}

/** Where a task starts over from. */
export function firstStepOf({ kind, step }: { kind: TaskKind; step: Step }, settings: Settings): Step {
  switch (kind) {
    case 'build':
    case 'flag':
      return steps.taskWorker;
    case 'outcome':
      return steps.outcomeWorker;
    case 'plan':
      return steps.planner;
    case 'sprint':
      return steps.sprintRole(settings.sprint.roles[0] ?? 'engineer');
    case 'release':
    case 'chore':
      return step;
  }
}
