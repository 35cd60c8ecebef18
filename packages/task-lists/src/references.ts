import type { TaskSpec } from '@ralphd/contracts';

/** `US-007`, `us_7` and `US 7` give `us7`. `TASK-007`, `#7` and `7` give `7`. */
function looseId(id: string): string {
  return id
    .toLowerCase()
    .replace(/^task(?![a-z])|[^\p{L}\p{N}.]/gu, '')
    .replace(/(?<!\d)0+(?=\d)/g, '');
}

/** Null stands for a key that several tasks share. */
function indexBy(tasks: TaskSpec[], keyOf: (task: TaskSpec) => string): Map<string, string | null> {
  const index = new Map<string, string | null>();
  for (const task of tasks) {
    const key = keyOf(task);
    if (key !== '') index.set(key, index.has(key) ? null : task.id);
  }
  return index;
}

/**
 * Returns a function that finds the ids that a written dependency means: a task's id, a group's, a loose spelling or
 * a title that fits one task only, or several of these with commas. It gives null where a part fits none.
 */
export function referenceResolver(
  tasks: TaskSpec[],
  groups: ReadonlyMap<string, string[]>,
): (reference: string) => string[] | null {
  const ids = new Set(tasks.map((task) => task.id));
  let indexes: Map<string, string | null>[] | undefined;

  function loosely(reference: string): string[] | null {
    indexes ??= [
      indexBy(tasks, (task) => looseId(task.id)),
      indexBy(tasks, (task) => looseId(task.id).replace(/^\D+/, '')),
      indexBy(tasks, (task) => looseId(task.title)),
    ];
    const key = looseId(reference);
    const id = indexes.map((index) => index.get(key)).find((found) => found !== undefined);
    return id ? [id] : null;
  }

  function resolveOne(reference: string): string[] | null {
    if (ids.has(reference)) return [reference];
    if (/^(none|n\/a|null|[-–—])?\.?$/i.test(reference)) return [];
    return groups.get(reference) ?? loosely(reference);
  }

  return (reference) => {
    const whole = resolveOne(reference);
    if (whole) return whole;
    const parts = reference.replace(/\([^()]*\)/g, '').split(/[,;]| and /);
    const found = parts.map((part) =>
      resolveOne(
        part
          .split(/: | [-–—] /, 1)
          .join()
          .trim()
          .replace(/\.$/, ''),
      ),
    );
    return found.every((part) => part !== null) ? found.flat() : null;
  };
}
