import { UserError } from '@ralphd/contracts';
import { baselineTask, plural } from '@ralphd/core';
import { saveDirtyLanes } from '../steps/lanes/reconcile.ts';
import type { IterationRow, SavedWork, TaskRow } from '../store/index.ts';
import type { Workplace } from '../workplace/workplace.ts';
import type { Handlers } from './handlers.ts';
import { revive } from './loop-control.ts';
import { reopenTask } from './reopen-task.ts';

export const rewindCommands = {
  async rewindLoop({ store, engine, workplaces }, { loopId, iteration: number }) {
    const { id, base, iterations } = store.loops.get(loopId);
    const [target] = store.iterations.list({ loopId: id, number });
    if (number > 0 && !target)
      throw new UserError(
        `The loop has no iteration ${number}.`,
        `Choose one from 0, its start, to ${iterations}.`,
        'not-found',
      );

    const reason = `You rewound it to ${target ? `iteration ${number}` : 'its start'}.`;
    revive(store, id, reason);
    const workplace = await workplaces.of(id);
    const { branch, controls, site } = workplace;
    await engine.suspend(id, async () => {
      store.loops.update(id, { intent: { kind: 'pause', reason } });
      await saveDirtyLanes(workplace);
      await branch.inTurn(async () => {
        await branch.reconcile();
        const head = target ? store.iterations.get(target.id).head : base;
        const undone = await landingsAfter(workplace, head.commit);
        const redone = await landingsBroughtBack(workplace, head.commit);
        const work =
          target && !redone.some(({ id }) => id === target.id) ? await unlandedWorkOf(workplace, target) : null;
        await site.repository.keep(branch.ownRef(`rewound/${branch.head.commit}`), branch.head.commit);
        for (const landing of undone)
          await site.repository.keep(branch.ownRef(`undone/${landing.number}`), landing.head.commit);
        if (!(await branch.moveTo(head)))
          throw new UserError(`${branch.name} moved during the rewind.`, 'Try again.', 'conflict');
        store.transaction(() => {
          resetTasks(workplace, target, undone, work);
          restoreLandings(workplace, redone);
        });
      });
      await controls.copies.forget();
      await controls.refresh(true);
    });
    return { message: `${reason} It is paused, and the later work is kept under ${branch.ownRef('')}.` };
  },
} satisfies Partial<Handlers>;

/** In the order of landing, which with several lanes isn't the order of the iterations. */
async function landingsAfter({ services, site, loopId }: Workplace, commit: string): Promise<IterationRow[]> {
  const newestFirst = services.store.iterations.landingsOf(loopId).sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0));
  const undone: IterationRow[] = [];
  for (const landing of newestFirst) {
    if (await site.repository.isAncestor(landing.commit ?? '', commit)) break;
    undone.push(landing);
  }
  return undone;
}

/** A rewind to an iteration that an earlier rewind undid goes forward again. */
async function landingsBroughtBack(
  { services, site, branch, loop }: Workplace,
  commit: string,
): Promise<IterationRow[]> {
  if (await site.repository.isAncestor(commit, branch.head.commit)) return [];
  const redone: IterationRow[] = [];
  for (const iteration of services.store.iterations.list({ loopId: loop.id, limit: loop.iterations })) {
    const landing =
      iteration.result === 'kept' && (await site.repository.resolve(branch.ownRef(`undone/${iteration.number}`)));
    if (landing && (await site.repository.isAncestor(landing.commit, commit))) redone.push(iteration);
  }
  return redone;
}

function restoreLandings({ services: { store }, loop }: Workplace, redone: IterationRow[]): void {
  if (redone.length === 0) return;
  for (const { id, taskId, head } of redone) {
    store.iterations.update(id, { result: 'landed', commit: head.commit });
    const task = store.tasks.find(loop.id, taskId);
    if (!task?.shown) continue;
    store.tasks.update(loop.id, taskId, { status: 'done', commit: head.commit, work: null });
    if (task.proposalId !== null) store.proposals.setStatus(task.proposalId, 'applied');
  }
  store.tasks.recount(loop.id);
  store.loops.update(loop.id, { landings: loop.landings + redone.length, unmerged: true });
  store.events.add(loop.id, {
    topic: 'landing',
    level: 'info',
    text: `${plural(redone.length, 'landing')} brought back.`,
  });
}

async function unlandedWorkOf(
  { site, branch }: Workplace,
  { number, result }: IterationRow,
): Promise<SavedWork | null> {
  const ref = branch.ownRef(`iterations/${number}`);
  const saved = result === 'landed' ? null : await site.repository.resolve(ref);
  const base = saved && (await site.repository.resolve(`${saved.commit}^`));
  return saved && base ? { base, saved, conflicts: [], formatted: false } : null;
}

function resetTasks(
  { services: { store }, loop }: Workplace,
  target: IterationRow | undefined,
  undone: IterationRow[],
  work: SavedWork | null,
): void {
  const touched = new Map<string, TaskRow>(
    store.tasks.touchedAfter(loop.id, target?.id ?? 0).map((task) => [task.id, task]),
  );
  const undoneIds = new Set(undone.map(({ taskId }) => taskId));
  for (const task of [...undoneIds].flatMap((taskId) => store.tasks.find(loop.id, taskId) ?? []))
    touched.set(task.id, task);

  for (const task of touched.values()) {
    // A flag stays open for as long as the landing that raised it stands.
    const flagUndone = task.kind === 'flag' && undone.some(({ head }) => task.id.endsWith(head.tree.slice(0, 8)));
    if (task.kind === 'chore' || flagUndone) {
      store.judgments.withdraw(loop.id, task.id);
      store.tasks.remove(loop.id, task.id);
    } else if (task.kind === 'outcome' || undoneIds.has(task.id) || (task.kind !== 'flag' && task.status !== 'done')) {
      reopenTask(store, task, {
        commit: null,
        verification: null,
        memory: { flagged: task.memory.flagged },
        session: null,
        work: task.id === target?.taskId ? work : null,
      });
      if (task.proposalId !== null) store.proposals.setStatus(task.proposalId, 'approved');
    }
  }
  for (const { id } of undone) store.iterations.update(id, { result: 'kept', commit: null, verification: null });
  store.tasks.add(loop.id, baselineTask(), { origin: 'ralphd' });
  const landings = Math.max(loop.landings - undone.length, 0);
  const checks = loop.checks.map((check) => ({ ...check, last: null }));
  store.loops.update(loop.id, {
    landings,
    checks,
    verification: null,
    idleIterations: 0,
    spentIterations: Math.min(loop.spentIterations, target?.number ?? 0),
    unmerged: loop.unmerged && landings > 0,
  });
  store.events.add(loop.id, {
    topic: 'landing',
    level: 'info',
    text: `Rewound: ${plural(undone.length, 'landing')} undone.`,
  });
}
