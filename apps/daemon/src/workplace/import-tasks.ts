import { type TaskSpec, UserError } from '@ralphd/contracts';
import { listedTask, plural } from '@ralphd/core';
import { chainLengths } from '@ralphd/task-lists';
import { isEqual } from 'es-toolkit';
import type { LoopRow, Store, TaskRow } from '../store/index.ts';

const removed = 'It was removed from the task list.';

function standingIn({ status, optional }: TaskSpec): Pick<TaskRow, 'status' | 'reason'> {
  if (status === 'done') return { status: 'done', reason: '' };
  if (status === 'cancelled') return { status: 'skipped', reason: 'It is cancelled in the task list.' };
  return optional
    ? { status: 'skipped', reason: 'It is optional; retry it to have it done.' }
    : { status: 'open', reason: '' };
}

/** An agent's new task is only on the branch until the merge, so the user may give its id to another one. */
export function refuseTakenIds(store: Store, loop: LoopRow, specs: TaskSpec[]): void {
  const added = new Map(store.tasks.withOrigin(loop.id, 'agent').map(({ id, title }) => [id, title]));
  const rival = specs.find(({ id, title }) => (added.get(id) ?? title) !== title);
  if (!rival) return;
  throw new UserError(
    `${loop.taskFile}: "${rival.title}" has the id ${rival.id}, which an agent gave to "${added.get(rival.id)}".`,
    'Give your task another id.',
  );
}

/** Brings a loop's tasks in line with the user's list. Returns whether that changes what may run next. */
export function importTasks(store: Store, loop: LoopRow, specs: TaskSpec[]): boolean {
  const rows = new Map(
    [...store.tasks.withOrigin(loop.id, 'list'), ...store.tasks.withOrigin(loop.id, 'agent')].map((row) => [
      row.id,
      row,
    ]),
  );
  // With one lane no order is faster than another, so the list's own order stands.
  const chains = loop.settings.parallel > 1 ? chainLengths(specs) : new Map<string, number>();
  const isFirstRead = rows.size === 0;
  let given = 0;
  let changed = 0;

  for (const [position, spec] of specs.entries()) {
    const row = rows.get(spec.id);
    const chain = chains.get(spec.id) ?? 0;
    rows.delete(spec.id);
    if (!row) {
      const standing = standingIn(spec);
      store.tasks.add(loop.id, listedTask(spec), { origin: 'list', position, chain, ...standing });
      if (standing.status === 'open') given += 1;
      changed += 1;
    } else if (
      row.commit === null &&
      (row.reason === removed || !isEqual(row.spec, JSON.parse(JSON.stringify(spec))))
    ) {
      const { title, priority, dependsOn } = spec;
      const standing = revisedStanding(row, spec);
      if (standing.status !== undefined) store.judgments.withdraw(loop.id, row.id);
      if (standing.status === 'open') given += 1;
      store.tasks.update(loop.id, row.id, {
        origin: 'list',
        spec,
        title,
        priority,
        dependsOn,
        position,
        chain,
        ...standing,
      });
      changed += 1;
    } else if (row.origin === 'agent' || row.position !== position || (row.commit === null && row.chain !== chain)) {
      store.tasks.update(loop.id, row.id, { origin: 'list', position, chain });
      if (row.status === 'open') changed += 1;
    }
  }
  for (const row of rows.values()) {
    if (row.origin === 'agent' || row.commit !== null || row.status === 'running' || row.reason === removed) continue;
    store.judgments.withdraw(loop.id, row.id);
    if (row.iterationId === null) store.tasks.remove(loop.id, row.id);
    else store.tasks.update(loop.id, row.id, { status: 'skipped', reason: removed });
    changed += 1;
  }
  if (changed === 0) return false;

  store.tasks.recount(loop.id);
  store.loops.update(loop.id, { allowance: loop.allowance + given });
  const text = isFirstRead
    ? `${loop.taskFile} has ${plural(specs.length, 'task')}, ${given} open.`
    : `${loop.taskFile} was edited, and is taken up.`;
  store.events.add(loop.id, { topic: 'task', level: 'info', text });
  return true;
}

/** A new tick or untick is followed, and a parked task that was rewritten gets fresh attempts. */
function revisedStanding(row: TaskRow, spec: TaskSpec): Partial<TaskRow> {
  const now = standingIn(spec);
  if (row.status === 'running') return {};
  const restated = now.status !== standingIn(row.spec).status || row.reason === removed;
  return restated || row.status === 'failed' ? { ...now, attempts: 0, outcome: null, step: listedTask(spec).step } : {};
}
