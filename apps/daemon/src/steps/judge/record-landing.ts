import { firstLine, ownCheckName, ratchet, verificationOf } from '@ralphd/core';
import type { Landing, Store, TaskRow } from '../../store/index.ts';

/** Makes a landing that git already has into the store's truth. Recovery calls it too. */
export function recordLanding(store: Store, task: TaskRow, { revision, checks, results, outcome }: Landing): void {
  store.transaction(() => {
    const loop = store.loops.get(task.loopId);
    const moved = revision.commit !== loop.head.commit;
    const { verification } = outcome;
    const projectResults = results.filter(({ name }) => name !== ownCheckName);
    store.loops.update(loop.id, {
      head: revision,
      // A task's own check says nothing of the other work on the branch.
      verification: verificationOf(projectResults),
      checks: ratchet(loop.checks, checks, projectResults),
      ...(moved && { landings: loop.landings + 1, unmerged: true }),
    });
    store.tasks.update(loop.id, task.id, { landing: null, work: null, outcome, commit: revision.commit, verification });
    if (task.iterationId !== null) {
      const landed = moved ? { result: 'landed' as const, commit: revision.commit } : { result: 'no-change' as const };
      store.iterations.update(task.iterationId, {
        ...landed,
        checks: results,
        verification,
        head: revision,
        endedAt: Date.now(),
      });
    }
    if (!moved) return;
    store.tallies.add(loop.projectId, 'landing');
    const what = task.kind === 'build' ? `${task.id}: ${task.title}` : firstLine(task.memory.note || task.title, 100);
    const text = `Landed ${revision.commit.slice(0, 7)}, ${verification}: ${what}`;
    store.events.add(loop.id, { topic: 'landing', level: 'good', iterationId: task.iterationId, text });
  });
}
