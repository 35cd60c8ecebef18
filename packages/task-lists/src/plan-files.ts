import { type Plan, type TaskSpec, UserError } from '@ralphd/contracts';
import type { TextFile } from './task-list.ts';

export const planPaths = {
  prd: '.agent/prd/PRD.md',
  summary: '.agent/prd/SUMMARY.md',
  list: '.agent/tasks.json',
  progress: '.agent/logs/LOG.md',
} as const;

function jsonFile(path: string, value: unknown): TextFile {
  return { path, content: `${JSON.stringify(value, null, 2)}\n` };
}

export const emptyTaskList: TextFile = jsonFile(planPaths.list, []);

export function canNameFile(id: string): boolean {
  return /^[a-z\d][\w.-]{0,63}$/i.test(id);
}

export function specName(id: string): string {
  return /^TASK-/i.test(id) ? id : `TASK-${id}`;
}

export function specPath(id: string): string {
  if (!canNameFile(id)) throw new UserError(`The id "${id}" can't name a spec file.`, 'Use an id such as TASK-1.');
  return `.agent/tasks/${specName(id)}.json`;
}

/** A spec as PageAI's Ralph writes it, with ralphd's own fields where the task has them. */
export function specFile(path: string, task: TaskSpec): TextFile {
  return jsonFile(path, {
    id: task.id,
    title: task.title,
    category: task.category,
    description: task.description,
    acceptanceCriteria: task.criteria,
    steps: task.steps.map((description, index) => ({ step: index + 1, description, pass: task.status === 'done' })),
    dependencies: task.dependsOn,
    check: task.check,
    pages: task.pages.length > 0 ? task.pages : undefined,
    notes: task.notes || undefined,
    ...task.choice,
  });
}

export function planFiles(plan: Plan): TextFile[] {
  const hasPriorities = plan.tasks.some((task) => task.priority !== 0);
  const entries = plan.tasks.map((task) => ({
    id: task.id,
    title: task.title,
    category: task.category,
    priority: hasPriorities ? task.priority : undefined,
    optional: task.optional || undefined,
    specFilePath: specPath(task.id),
    passes: task.status === 'done',
    status: task.status === 'cancelled' ? task.status : undefined,
  }));
  return [
    { path: planPaths.prd, content: plan.prd },
    { path: planPaths.summary, content: plan.summary },
    jsonFile(planPaths.list, entries),
    ...plan.tasks.map((task) => specFile(specPath(task.id), task)),
  ];
}
