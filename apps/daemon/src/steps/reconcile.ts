import type { Workplace } from '../workplace/workplace.ts';
import { recordLanding } from './record-landing.ts';
import { takeWork } from './take-work.ts';

/** Squares the store with git and the lanes, after a crash or a fault. None of the loop's steps may be running. */
export async function reconcile(workplace: Workplace): Promise<void> {
  await finishLanding(workplace);
  await workplace.branch.inTurn(() => workplace.branch.reconcile());
  await workplace.controls.refresh();
  await saveDirtyLanes(workplace);
}

/** The daemon may have died between moving the branch and writing that down. */
async function finishLanding({ services: { store }, site, branch, loopId }: Workplace): Promise<void> {
  const actual = await site.repository.resolve(`refs/heads/${branch.name}`);
  for (const task of store.tasks.withStatus(loopId, 'running')) {
    const { landing } = task;
    if (!landing) continue;
    if (actual && (await site.repository.isAncestor(landing.revision.commit, actual.commit))) {
      recordLanding(store, task, landing);
      branch.train.reset(landing.revision);
    } else store.tasks.update(loopId, task.id, { landing: null });
  }
}

/** An iteration that never closed continues from whatever its lane holds. */
export async function saveDirtyLanes(workplace: Workplace): Promise<void> {
  const { store } = workplace.services;
  for (const iteration of store.iterations.unfinished(workplace.site.project.id, workplace.loopId)) {
    const lane = workplace.lane(iteration.lane);
    if (lane.idleSince === null) continue;
    const task = store.tasks.find(workplace.loopId, iteration.taskId);
    const start = { number: iteration.number, base: iteration.head, tree: iteration.startTree };
    const taken =
      task?.iterationId === iteration.id ? await lane.use(() => takeWork(workplace, lane, task, start)) : null;
    store.transaction(() => {
      const summary = 'It was cut off, and goes on from its saved work.';
      store.iterations.update(iteration.id, {
        result: 'interrupted',
        summary,
        tree: taken?.tree ?? null,
        endedAt: Date.now(),
      });
      if (taken) store.tasks.update(workplace.loopId, iteration.taskId, { work: taken.work });
      store.notes.takeBack(workplace.loopId, iteration.id);
      store.events.add(workplace.loopId, {
        topic: 'iteration',
        level: 'info',
        iterationId: iteration.id,
        text: `Iteration ${iteration.number}: ${summary}`,
      });
    });
    workplace.services.bus.emit('output', iteration.id);
  }
}
