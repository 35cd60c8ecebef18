import type { StepResult } from '../../engine/start.ts';
import type { Store } from '../../store/index.ts';
import { addTimes } from '../agent/usage.ts';
import type { StepContext } from '../context.ts';

/** The iteration whose work is being judged says so meanwhile, and is charged the time. */
export async function timed({ store, task }: StepContext, judge: () => Promise<StepResult>): Promise<StepResult> {
  const { iterationId } = task;
  if (iterationId === null) return judge();
  const began = performance.now();
  const { result: before } = store.iterations.get(iterationId);
  store.iterations.update(iterationId, { result: 'checking' });
  try {
    return await judge();
  } finally {
    store.transaction(() => {
      recordCheckTime(store, iterationId, performance.now() - began);
      if (store.iterations.get(iterationId).result === 'checking')
        store.iterations.update(iterationId, { result: before });
    });
  }
}

function recordCheckTime(store: Store, iterationId: number, milliseconds: number): void {
  const { loopId, timeByActivity } = store.iterations.get(iterationId);
  const checking = { checking: Math.round(milliseconds) };
  store.iterations.update(iterationId, { timeByActivity: addTimes(timeByActivity, checking) });
  store.loops.update(loopId, { timeByActivity: addTimes(store.loops.get(loopId).timeByActivity, checking) });
}
