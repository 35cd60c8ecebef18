import { describeError } from '@ralphd/contracts';
import type { Store } from '../store/index.ts';
import { requeue } from './record-result.ts';
import { meetFault } from './setbacks.ts';

/**
 * Picks up after a daemon that died: `reconcile` saves each loop's dirty lanes and squares it with git, and then
 * every step that was running is queued again. Leftover processes must have been ended first.
 */
export async function recover(store: Store, reconcile: (loopId: string) => Promise<void>): Promise<void> {
  for (const hold of store.holds.list()) store.holds.update(hold.id, { probe: null });
  await Promise.all(
    store.loops.live().map(async ({ id }) => {
      await reconcile(id).catch((error: unknown) =>
        meetFault(store, store.loops.get(id), { message: describeError(error), fatal: false }),
      );
      store.transaction(() => {
        for (const task of store.tasks.withStatus(id, 'running')) {
          requeue(store, task);
          if (task.iterationId !== null && store.iterations.get(task.iterationId).result === 'checking')
            store.iterations.update(task.iterationId, { result: 'kept' });
        }
      });
    }),
  );
}
