import { type Plan, type ReadProjectFile, UserError } from '@ralphd/contracts';
import { keepingDone } from '@ralphd/core';
import { emptyTaskList, planFaults, planFiles, readTaskList, type TaskList } from '@ralphd/task-lists';
import { isEqual } from 'es-toolkit';
import type { Store } from '../store/index.ts';
import { importTasks } from '../workplace/import-tasks.ts';
import { overlaid } from '../workplace/list-versions.ts';
import { refuseRival } from './choose-branch.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { writeToCheckout } from './write-checkout.ts';

function planOf(store: Store, loopId: string): { plan: Plan; judgmentId: number | null } {
  const { id } = store.loops.get(loopId);
  const plan = store.loops.plan(id);
  if (!plan)
    throw new UserError(
      `The loop ${id} has no plan yet.`,
      'Wait for its planner, or start one with `ralphd plan`.',
      'not-found',
    );
  return { plan, judgmentId: store.judgments.open(id).find(({ kind }) => kind === 'plan')?.id ?? null };
}

export const planCommands = {
  getPlan: ({ store }, { loopId }) => planOf(store, loopId),

  savePlan({ store }, { loopId, plan: edited }) {
    const { id } = store.loops.get(loopId);
    const { plan: earlier, judgmentId } = planOf(store, id);
    if (judgmentId === null)
      throw new UserError(
        'The plan is not under review.',
        "Once it is approved, edit its tasks on the loop's page.",
        'conflict',
      );
    const plan = keepingDone(edited, earlier);
    const faults = planFaults(plan);
    if (faults.length > 0) throw new UserError(faults.slice(0, 10).join(' '), 'Mend that, and save again.');
    store.loops.savePlan(id, plan);
    store.events.add(id, { topic: 'task', level: 'quiet', text: 'The plan was edited.' });
    return { message: 'The plan is saved.' };
  },
} satisfies Partial<Handlers>;

/** A spec that the plan leaves as it was keeps its layout and its unknown fields. */
async function unchangedSpecs(planned: TaskList, read: ReadProjectFile): Promise<Set<string | undefined>> {
  const withOldSpecs = await readTaskList(planned.path, overlaid(read, planned.files.slice(0, 1))).catch(() => null);
  const same = planned.tasks.filter((task, index) => isEqual(task, withOldSpecs?.tasks[index]));
  return new Set(same.map(({ id }) => withOldSpecs?.specOf(id)));
}

/** Gets ready to write an approved plan into the checkout. What it returns does that, and takes up its tasks. */
export async function prepareApproval({ store, workplaces }: Daemon, loopId: string): Promise<() => void> {
  const { plan } = planOf(store, loopId);
  const planned = planFiles(plan);
  const list = await readTaskList(
    emptyTaskList.path,
    overlaid(async () => null, planned),
  );
  const { site, branch, controls } = await workplaces.of(loopId);
  const checkout = site.checkoutFiles();
  const kept = await unchangedSpecs(list, checkout.read);
  const files = planned.filter(({ path }) => !kept.has(path));

  // The files that the plan replaces may be in no commit of the user's.
  const replaced = files.flatMap(({ path }) =>
    [checkout.exact(path)].flatMap((content) => (content === null ? [] : [{ path, content }])),
  );
  if (replaced.length > 0) {
    const before = await site.repository.commit(
      await site.editTree(branch.head.tree, replaced),
      [],
      'The files that a plan replaced',
    );
    await site.repository.keep(branch.ownRef('before-plan'), before.commit);
  }
  return () => {
    refuseRival(store, { ...store.loops.get(loopId), taskFile: list.path });
    writeToCheckout(site, files);
    store.loops.update(loopId, { taskFile: list.path });
    importTasks(store, store.loops.get(loopId), list.tasks);
    controls.outdate();
  };
}
