import { firstStepOf } from '@ralphd/core';
import { type Store, type TaskRow, urgencyOf } from '../store/index.ts';

/** Gives a task fresh attempts. It keeps its saved work and its notes, unless `fields` say otherwise. */
export function reopenTask(store: Store, task: TaskRow, fields: Partial<TaskRow> = {}): void {
  const { allowance, settings } = store.loops.get(task.loopId);
  const step = firstStepOf(task, settings);
  const memory = { ...task.memory, sprint: undefined, conflicts: 0 };
  store.judgments.withdraw(task.loopId, task.id);
  store.tasks.update(task.loopId, task.id, {
    status: 'open',
    attempts: 0,
    reason: '',
    outcome: null,
    step,
    urgency: urgencyOf(step, false),
    memory,
    ...fields,
  });
  store.tasks.recount(task.loopId, task.id);
  store.loops.update(task.loopId, {
    allowance: allowance + (task.kind === 'sprint' ? settings.sprint.roles.length : 1),
  });
}
