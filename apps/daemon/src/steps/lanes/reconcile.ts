import { adapters } from '@ralphd/agents';
import type { IterationRow } from '../../store/index.ts';
import { allLines } from '../../transcripts/lines.ts';
import { withLog } from '../../transcripts/log-file.ts';
import type { LoopLane } from '../../workplace/loop-lane.ts';
import type { Workplace } from '../../workplace/workplace.ts';
import { takeWork } from '../agent/take-work.ts';
import { recordUsage, usageOf } from '../agent/usage.ts';
import { recordLanding } from '../judge/record-landing.ts';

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
  for (const { id, lane: number } of store.iterations.unfinished(workplace.site.project.id, workplace.loopId)) {
    const lane = workplace.lane(number);
    if (lane.idleSince === null) continue;
    await lane.use(async () => {
      const iteration = store.iterations.get(id);
      if (iteration.result === 'running') await closeCutOff(workplace, lane, iteration);
    });
  }
}

async function closeCutOff(workplace: Workplace, lane: LoopLane, iteration: IterationRow): Promise<void> {
  const { store, folders, bus } = workplace.services;
  const { id, loopId, number, taskId } = iteration;
  const task = store.tasks.find(loopId, taskId);
  const start = { number, base: iteration.head, tree: iteration.startTree };
  const taken = task?.iterationId === id ? await takeWork(workplace, lane, task, start) : null;
  // The agent may have gone on spending while no daemon was watching.
  const resumed = task?.step.kind === 'agent' && task.step.resumes ? task.session?.totals : undefined;
  const parser = adapters[iteration.agent].createParser(resumed);
  await withLog(folders.iteration(iteration).stdout, async (log) => {
    for await (const bytes of allLines(log)) parser.read(bytes.toString());
  });
  const usage = await usageOf(store, id, parser.state);

  store.transaction(() => {
    const summary = 'It was cut off, and goes on from its saved work.';
    recordUsage(store, id, usage, true);
    store.iterations.update(id, { result: 'interrupted', summary, tree: taken?.tree ?? null, endedAt: Date.now() });
    if (taken) store.tasks.update(loopId, taskId, { work: taken.work });
    store.notes.takeBack(loopId, id);
    store.events.add(loopId, {
      topic: 'iteration',
      level: 'info',
      iterationId: id,
      text: `Iteration ${number}: ${summary}`,
    });
  });
  bus.emit('output', id);
}
