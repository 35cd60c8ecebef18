import type { Task, TaskSpec } from '@ralphd/contracts';
import { shownStatus, type TaskSummary } from '../store/index.ts';

export function taskView(task: TaskSummary): Task {
  const { id, title, priority, dependsOn, attempts, reason, verification } = task;
  return { id, title, status: shownStatus(task), priority, dependsOn, attempts, reason, verification };
}

/** Tasks as a file has them, with no loop. */
export function fileTaskViews(specs: TaskSpec[]): Task[] {
  const open = new Set(specs.filter(({ status }) => status === 'open').map(({ id }) => id));
  return specs.map(({ id, title, priority, dependsOn, status: stated }) => {
    const status = stated === 'cancelled' ? 'skipped' : stated;
    const unmet = dependsOn.filter((need) => open.has(need)).length;
    return taskView({ id, title, priority, dependsOn, status, unmet, attempts: 0, reason: '', verification: null });
  });
}
