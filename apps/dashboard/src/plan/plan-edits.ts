import type { TaskSpec } from '@ralphd/contracts';

/** Priority outranks position, so the two tasks trade both. */
export function moved(tasks: TaskSpec[], index: number, step: 1 | -1): TaskSpec[] {
  const [task, other] = [tasks[index], tasks[index + step]];
  if (!task || !other) return tasks;
  return tasks
    .with(index, { ...other, priority: task.priority })
    .with(index + step, { ...task, priority: other.priority });
}

function redirected(task: TaskSpec, from: string, to: string[]): TaskSpec {
  return { ...task, dependsOn: [...new Set(task.dependsOn.flatMap((id) => (id === from ? to : [id])))] };
}

/** What waited for the task now waits for what the task waited for. */
export function dropped(tasks: TaskSpec[], task: TaskSpec): TaskSpec[] {
  return tasks.filter(({ id }) => id !== task.id).map((other) => redirected(other, task.id, task.dependsOn));
}

export type Part = Pick<TaskSpec, 'title' | 'steps' | 'criteria'>;

/** The second part follows the first, and takes over the task's own check and its dependants. */
export function split(tasks: TaskSpec[], task: TaskSpec, first: Part, second: Part): TaskSpec[] {
  const id = freeId(tasks, task.id);
  const parts = [
    { ...task, ...first, check: undefined },
    { ...task, ...second, id, dependsOn: [task.id] },
  ];
  return tasks.flatMap((other) => (other.id === task.id ? parts : [redirected(other, task.id, [id])]));
}

/** The next number after every id, in the style of this one. */
function freeId(tasks: TaskSpec[], like: string): string {
  const digitsOf = (id: string): string => /\d*$/.exec(id)?.[0] ?? '';
  const highest = tasks.reduce((most, task) => Math.max(most, Number(digitsOf(task.id))), 0);
  const { length } = digitsOf(like);
  return like.slice(0, like.length - length) + String(highest + 1).padStart(length, '0');
}
