import { type Environment, hasEnded, type SettingsLayer, UserError } from '@ralphd/contracts';
import { firstLine, type Intent } from '@ralphd/core';
import { removeFolder } from '@ralphd/workspace';
import { loopAccount } from '../engine/dispatch.ts';
import { limitReached, limitsFor } from '../engine/loop-view.ts';
import { checkLayer } from '../settings/layer.ts';
import { loadSettings, overlay } from '../settings/load.ts';
import { saveDirtyLanes } from '../steps/lanes/reconcile.ts';
import type { LoopRow, Store } from '../store/index.ts';
import { loopDetail, noteView } from '../views/loop.ts';
import { refuseRival } from './choose-branch.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { reopenTask } from './reopen-task.ts';
import { vetBudget } from './vet-settings.ts';

export const loopCommands = {
  pauseLoop: (daemon, { loopId }) => intend(daemon, loopId, { kind: 'pause', reason: 'You paused it.' }),

  stopLoop(daemon, { loopId, now = false }) {
    const { id, state, intent } = daemon.store.loops.get(loopId);
    if (hasEnded(state) || (intent.kind === 'stop' && intent.now)) return loopDetail(daemon, id);
    return intend(daemon, id, { kind: 'stop', now, reason: 'You stopped it.' });
  },

  async resumeLoop(daemon, { loopId, flags = {}, env }) {
    const { id, state } = daemon.store.loops.get(loopId);
    await changeFlags(daemon, id, flags);
    const limit = limitReached(daemon.store.loops.get(id));
    if (limit?.budget)
      throw new UserError(
        limit.reason,
        'Resume it with a higher one: --max-budget-usd, --max-tokens or --max-time.',
        'conflict',
      );
    await goOn(daemon, id, env, () => {
      const { store } = daemon;
      const loop = store.loops.get(id);
      const atLimit = loop.spentIterations >= limitsFor(loop).maxIterations;
      store.loops.update(id, { idleIterations: 0, backOff: null, ...(atLimit && { spentIterations: 0 }) });
      if (state === 'incomplete') for (const task of store.tasks.withStatus(id, 'failed')) reopenTask(store, task);
      tryHoldsAgain(store, loop, env !== undefined);
    });
    // A stop.md that is still there stops it again, which the answer must say.
    await daemon.workplaces.visit(id, ({ controls }) => controls.refresh());
    daemon.engine.apply(id);
    return loopDetail(daemon, id);
  },

  async changeLoop(daemon, { loopId, flags }) {
    const { id } = daemon.store.loops.get(loopId);
    await changeFlags(daemon, id, flags);
    daemon.engine.apply(id);
    return loopDetail(daemon, id);
  },

  async steerLoop({ store, engine }, { loopId, text, now }) {
    const { id, allowance } = store.loops.get(loopId);
    const note = engine.apply(id, () => {
      store.loops.update(id, { allowance: allowance + 1, idleIterations: 0 });
      store.events.add(id, { topic: 'note', level: 'info', text: `Steering note: ${firstLine(text, 200)}` });
      return store.notes.add(id, text, 'person');
    });
    const seenBy = (): number | null =>
      store.notes.list(id).find((row) => row.note.id === note.id)?.note.deliveredTo ?? null;
    if (now && seenBy() === null) await engine.interrupt(id, ({ step }) => step.kind === 'agent');
    return noteView({ note, number: null });
  },

  async removeLoop({ store, engine, sites, steps, folders, workplaces }, { loopId, force }) {
    const { id, state, projectId, branch, head, landings } = store.loops.get(loopId);
    if (!hasEnded(state))
      throw new UserError(
        `The loop ${id} is still ${state}.`,
        `Stop it first: \`ralphd loop stop --now ${id}\`.`,
        'conflict',
      );
    // A project that is gone has no refs left to delete.
    const repository = (await sites.of(projectId).catch(() => null))?.repository;
    const tip = (await repository?.resolve(`refs/heads/${branch}`))?.commit;
    const merged =
      repository === undefined || (await repository.isAncestor(tip ?? head.commit, (await repository.head()).commit));
    const unlanded = store.tasks.withUnlandedWork(id).length > 0;
    if (!force && (unlanded || (!merged && landings > 0))) {
      throw new UserError(
        `The loop ${id} has ${unlanded ? 'work that has not landed' : 'landings that are not merged'}.`,
        'Merge or resume it, or remove it with --force.',
        'conflict',
      );
    }
    await engine.interrupt(id);
    await steps.release(id).catch(() => {});
    const shared = store.loops
      .list({ projectId, limit: 1000 })
      .some((other) => other.id !== id && other.branch === branch);
    const dropsBranch =
      (merged || landings === 0) &&
      !shared &&
      branch.startsWith('ralph/') &&
      tip === head.commit &&
      !store.loops.get(id).unmerged;
    if (dropsBranch) await repository?.deleteRefs(`refs/heads/${branch}`).catch(() => {});
    await repository?.deleteRefs(`refs/ralphd/${id}/`);
    workplaces.forget(id);
    store.transaction(() => {
      const hold = store.holds.find(loopAccount(id));
      if (hold) store.holds.remove(hold.id);
      store.loops.remove(id);
      store.events.add(null, { topic: 'loop', level: 'info', text: `Removed the loop ${id}.` });
    });
    await removeFolder(folders.loop(id));
    return {
      message: `Removed the loop ${id}.${dropsBranch || tip === undefined ? '' : ` Its branch ${branch} is kept.`}`,
    };
  },
} satisfies Partial<Handlers>;

function intend(daemon: Daemon, loopId: string, intent: Intent): ReturnType<typeof loopDetail> {
  const { id, state } = daemon.store.loops.get(loopId);
  if (hasEnded(state))
    throw new UserError(`The loop ${id} has ended.`, `Run \`ralphd loop resume ${id}\` to go on with it.`, 'conflict');
  daemon.engine.apply(id, () => daemon.store.loops.update(id, { intent }));
  return loopDetail(daemon, id);
}

/** An ended loop becomes a paused one. */
export function revive(store: Store, loopId: string, reason: string): void {
  const loop = store.loops.get(loopId);
  if (!hasEnded(loop.state)) return;
  refuseRival(store, loop);
  store.loops.update(loopId, {
    state: 'paused',
    intent: { kind: 'pause', reason },
    reason,
    exitCode: null,
    endedAt: null,
  });
}

/** Sets a paused or ended loop running, once it has caught up with git and its control files. */
export async function goOn(
  { store, engine, workplaces }: Daemon,
  loopId: string,
  env: Environment | undefined,
  change: () => void,
): Promise<void> {
  revive(store, loopId, 'It is being resumed.');
  const workplace = await workplaces.of(loopId);
  if (env) workplace.setEnvironment(env);
  await saveDirtyLanes(workplace);
  await workplace.branch.inTurn(() => workplace.branch.reconcile());
  await workplace.controls.refresh(true);
  engine.applyToAll(() => {
    store.loops.update(loopId, { intent: { kind: 'run' } });
    store.events.add(loopId, { topic: 'loop', level: 'info', text: 'The loop goes on.' });
    change();
  });
}

/** Whoever resumes a loop from a shell has chosen that shell's variables, and its payer. */
function tryHoldsAgain(store: Store, loop: LoopRow, hasEnvironment: boolean): void {
  if (hasEnvironment) store.loops.update(loop.id, { expectations: {} });
  for (const hold of store.holds.list()) {
    if (hold.account === loopAccount(loop.id)) store.holds.remove(hold.id);
    else if (hold.kind === 'login' || hold.kind === 'billing') store.holds.update(hold.id, { until: Date.now() });
  }
}

async function changeFlags(
  { store, workplaces, folders }: Daemon,
  loopId: string,
  changed: SettingsLayer,
): Promise<void> {
  if (Object.keys(changed).length === 0) return;
  const fixed = (['tasks', 'promptFile', 'branch'] as const).find(
    (name) => name in checkLayer(changed, () => 'The flags'),
  );
  if (fixed) throw new UserError(`A loop's \`${fixed}\` can't be changed.`, 'Start another loop.');
  await workplaces.visit(loopId, async (workplace) => {
    const { loop, controls } = workplace;
    const flags = overlay(loop.flags, changed);
    const loaded = loadSettings(
      folders.home,
      workplace.site.checkoutFiles(),
      flags,
      store.projects.approved(loop.projectId),
    );
    const settings = await workplace.vetAgents(loaded.settings, loop);
    await vetBudget(settings, settings.agent ?? loop.agent, await workplace.reach(), async () => true);
    store.loops.update(loopId, { flags });
    await controls.refresh(true);
  });
}
