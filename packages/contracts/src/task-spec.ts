import type { TaskSpec } from './task.ts';

/** An open task with nothing but the given fields. */
export function taskSpec(fields: Pick<TaskSpec, 'id' | 'title'> & Partial<TaskSpec>): TaskSpec {
  return {
    status: 'open',
    priority: 0,
    dependsOn: [],
    description: '',
    steps: [],
    criteria: [],
    notes: '',
    pages: [],
    optional: false,
    choice: {},
    ...fields,
  };
}
