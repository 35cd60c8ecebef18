import { hasEnded, UserError } from '@ralphd/contracts';
import { approves, firstLine, skipSetup } from '@ralphd/core';
import { loopAccount } from '../engine/dispatch.ts';
import { hostGrant } from '../settings/widenings.ts';
import type { JudgmentRow, Store } from '../store/index.ts';
import { holdViews, judgmentView, refusedHostViews } from '../views/inbox.ts';
import { diffView } from '../views/iteration.ts';
import { proposalViews } from '../views/proposal.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { prepareApproval } from './plan.ts';

export const inboxCommands = {
  getInbox: async (daemon) => ({
    judgments: daemon.store.judgments.list({}).map((row) => judgmentView(daemon.store, row)),
    proposals: await proposalViews(daemon, daemon.store.proposals.list({ status: 'pending' })),
    holds: holdViews(daemon.store),
    refusedHosts: refusedHostViews(daemon.store),
  }),

  listJudgments({ store }, { loopId, ...filter }) {
    return store.judgments
      .list({ ...filter, loopId: loopId && store.loops.get(loopId).id })
      .map((row) => judgmentView(store, row));
  },

  getJudgmentDiff(daemon, { judgmentId }) {
    const { projectId, diff } = daemon.store.judgments.get(judgmentId);
    return diffView(daemon, projectId, diff);
  },

  async answerJudgment(daemon, { judgmentId, answer: text }) {
    const { store, engine } = daemon;
    const { loopId, kind, options } = unanswered(store, judgmentId);
    const answer =
      options.find((option) => option.toLowerCase() === text.toLowerCase()) ??
      (/^\d+$/.test(text) ? options[Number(text) - 1] : undefined) ??
      text;
    const adoptPlan = kind === 'plan' && approves(answer) ? await prepareApproval(daemon, loopId) : null;
    if (kind === 'setup') await mendSetup(daemon, loopId, answer);
    engine.apply(loopId, () => {
      recordAnswer(store, unanswered(store, judgmentId), answer);
      adoptPlan?.();
    });
    return judgmentView(store, store.judgments.get(judgmentId));
  },

  releaseHold({ store, engine }, { holdId }) {
    const hold = store.holds.get(holdId);
    engine.applyToAll(() => {
      const loop = store.loops.live().find(({ id }) => loopAccount(id) === hold.account);
      if (loop) store.loops.update(loop.id, { expectations: {} });
      store.holds.remove(hold.id);
      store.events.add(null, { topic: 'hold', level: 'info', text: `The hold on ${hold.agent} was released.` });
    });
    return { message: `Trying ${hold.agent} again.` };
  },

  decideHost({ store }, { hostId, allow }) {
    const { projectId, loopId, host } = store.refusedHosts.get(hostId);
    const grant = hostGrant(host);
    const message = allow ? `${host} is allowed, from the next iteration or check on.` : `${host} stays refused.`;
    store.transaction(() => {
      if (allow && grant) store.projects.approve(projectId, grant);
      store.refusedHosts.close(hostId);
      store.events.add(loopId, { topic: 'host', level: 'info', text: message });
    });
    return { message };
  },
} satisfies Partial<Handlers>;

/** The first of two answers wins. */
function unanswered(store: Store, id: number): JudgmentRow {
  const judgment = store.judgments.get(id);
  if (judgment.answer === null) return judgment;
  throw new UserError(
    `Judgment ${id} is already answered: "${firstLine(judgment.answer, 200)}".`,
    'To add to that, use `ralphd steer`.',
    'conflict',
  );
}

async function mendSetup({ store, workplaces }: Daemon, loopId: string, answer: string): Promise<void> {
  if (answer === skipSetup) store.loops.update(loopId, { flags: { ...store.loops.get(loopId).flags, setup: false } });
  await workplaces.visit(loopId, ({ controls }) => controls.refresh(true));
}

function recordAnswer(
  store: Store,
  { id, loopId, taskId, kind, question, diff, iterationId }: JudgmentRow,
  answer: string,
): void {
  const { state, allowance } = store.loops.get(loopId);
  store.judgments.answer(id, answer);
  store.loops.update(loopId, { idleIterations: 0, allowance: allowance + Number(!approves(answer)) });
  // An ended loop has no tick to act on the answer, and an accepted flag is all that stands between it and a merge.
  const settled = hasEnded(state) && kind === 'flag' && approves(answer);
  const outcome = { kind: 'answered', about: kind, question, answer, diff } as const;
  store.tasks.update(loopId, taskId, settled ? { status: 'skipped' } : { status: 'deciding', reason: '', outcome });
  store.events.add(loopId, {
    topic: 'judgment',
    level: 'info',
    iterationId,
    text: `Judgment ${id} was answered: ${firstLine(answer, 200)}`,
  });
}
