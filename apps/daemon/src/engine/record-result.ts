import { type Store, type TaskRow, urgencyOf } from '../store/index.ts';
import { backOff, meetSetback } from './setbacks.ts';
import { keyOf, type Setback, type Start, type StepResult } from './start.ts';

/** Takes a finished step off its lane: an outcome goes to the task's flow, and a setback to shared policy. */
export function recordResult(store: Store, start: Start, result: StepResult, now: number): void {
  const loop = store.loops.get(start.loopId);
  const task = store.tasks.find(loop.id, start.taskId);
  const probed = store.holds.list().find(({ probe }) => probe === keyOf(start));
  if (isSetback(result)) {
    if (task) requeue(store, task);
    meetSetback({ store, loop, start, now }, result, probed !== undefined);
  } else {
    if (task?.status === 'running') store.tasks.update(loop.id, task.id, { status: 'deciding', outcome: result });
    if (result.kind === 'setup-failed' && task) refund(store, task);
    if (result.kind === 'worked' && result.report.cutShort?.crashed)
      backOff({ store, loop, start, now }, 'crash', result.report.cutShort.reason);
    else if (result.kind === 'worked' && loop.backOff) store.loops.update(loop.id, { backOff: null });
  }
  if (probed) store.holds.update(probed.id, { probe: null });
}

function isSetback(result: StepResult): result is Setback {
  return ['interrupted', 'refused', 'environment-changed', 'fault'].includes(result.kind);
}

/** A landing that was recorded before its step could end has left its outcome already. */
export function requeue(store: Store, task: TaskRow): void {
  if (task.status !== 'running') return;
  store.tasks.update(task.loopId, task.id, {
    status: task.outcome ? 'deciding' : 'open',
    urgency: urgencyOf(task.step, task.iterationId !== null),
  });
  refund(store, task);
}

function refund(store: Store, { loopId, step }: TaskRow): void {
  if (step.kind === 'agent' && step.counts)
    store.loops.update(loopId, { spentIterations: store.loops.get(loopId).spentIterations - 1 });
}
