import type { TaskSpec } from '@ralphd/contracts';

/** The tasks, each before all that it depends on. Those in a cycle, or needed by one, are left out. */
function dependantsFirst(tasks: TaskSpec[]): TaskSpec[] {
  const nodes = new Map(tasks.map((task) => [task.id, { task, dependants: 0 }]));
  for (const { task } of nodes.values()) {
    for (const id of task.dependsOn) {
      const node = nodes.get(id);
      if (node) node.dependants++;
    }
  }
  const order = [...nodes.values()].filter((node) => node.dependants === 0).map((node) => node.task);
  for (const task of order) {
    for (const id of task.dependsOn) {
      const node = nodes.get(id);
      if (node && --node.dependants === 0) order.push(node.task);
    }
  }
  return order;
}

/** The longest chain of open dependants of each task, itself included. */
export function chainLengths(tasks: TaskSpec[]): Map<string, number> {
  const lengths = new Map(tasks.map((task) => [task.id, 1]));
  for (const task of dependantsFirst(tasks)) {
    if (task.status !== 'open') continue;
    const through = (lengths.get(task.id) ?? 1) + 1;
    for (const id of task.dependsOn) if (through > (lengths.get(id) ?? Infinity)) lengths.set(id, through);
  }
  return lengths;
}

/** Most lists name only earlier tasks as dependencies, and so need no search for cycles. */
function onlyLooksBack(tasks: TaskSpec[]): boolean {
  const earlier = new Set<string>();
  return tasks.every((task) => task.dependsOn.every((id) => earlier.has(id)) && earlier.add(task.id));
}

/** Cycles that share no task, each as the ids along it. */
export function findCycles(tasks: TaskSpec[]): string[][] {
  if (onlyLooksBack(tasks)) return [];
  const unvisited = new Map(tasks.filter((task) => task.dependsOn.length > 0).map((task) => [task.id, task]));
  const cycles: string[][] = [];
  const trail: { id: string; rest: Iterator<string, undefined> }[] = [];
  const depths = new Map<string, number>();
  const enter = (id: string): void => {
    const task = unvisited.get(id);
    if (!task) return;
    unvisited.delete(id);
    depths.set(id, trail.length);
    trail.push({ id, rest: task.dependsOn.values() });
  };
  for (const start of unvisited.keys()) {
    enter(start);
    for (let last = trail.at(-1); last; last = trail.at(-1)) {
      const next = last.rest.next().value;
      const leaveFrom = next === undefined ? trail.length - 1 : depths.get(next);
      if (leaveFrom === undefined) {
        if (next !== undefined) enter(next);
        continue;
      }
      const left = trail.splice(leaveFrom).map(({ id }) => id);
      for (const id of left) depths.delete(id);
      if (next !== undefined) cycles.push(left);
    }
  }
  return cycles;
}
