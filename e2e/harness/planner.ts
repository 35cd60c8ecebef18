export interface PlannedTask {
  id: string;
  [field: string]: unknown;
}

/** The files that a planner writes for these tasks. */
export function plannedFiles(tasks: (string | PlannedTask)[]): Record<string, string> {
  const specs = tasks
    .map((task) => (typeof task === 'string' ? { id: task } : task))
    .map((task) => ({ title: `Do ${task.id}`, acceptanceCriteria: [`${task.id} works`], passes: false, ...task }));
  const pathOf = (id: string): string => `.agent/tasks/${id}.json`;
  const entries = specs.map(({ id, title, passes }) => ({ id, title, specFilePath: pathOf(id), passes }));
  return {
    '.agent/prd/PRD.md': '# Requirements\n',
    '.agent/prd/SUMMARY.md': 'A small sample.\n',
    '.agent/tasks.json': `${JSON.stringify(entries, null, 2)}\n`,
    ...Object.fromEntries(specs.map(({ passes: _, ...spec }) => [pathOf(spec.id), JSON.stringify(spec)])),
  };
}
