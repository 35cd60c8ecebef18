import type { Limits } from '@ralphd/contracts';
import {
  headVerification,
  isRed,
  type LoopView,
  limitsOf,
  noteTaskId,
  type ReachedLimit,
  reachedLimit,
  strategies,
  type TaskState,
} from '@ralphd/core';
import type { LoopRow, Store, TaskRow } from '../store/index.ts';

const isSurvey = ({ step }: TaskRow): boolean => step.kind === 'survey';

export function viewOf(store: Store, loop: LoopRow): LoopView {
  const { tasks } = store;
  // A survey is first in turn and there is at most one or two, so three ready tasks tell whether any other is.
  const active = (): TaskRow[] => [...tasks.withStatus(loop.id, 'running'), ...tasks.ready(loop.id, 3)];
  return {
    settings: loop.settings,
    intent: loop.intent.kind,
    head: loop.head.commit,
    verification: headVerification(loop),
    redChecks: loop.checks.flatMap(({ last }) => (last && isRed(last) ? [last] : [])),
    landings: loop.landings,
    unmerged: loop.unmerged,
    stage: loop.stage,
    undecided: [...withOutcome(store, loop), ...forgone(store, loop)],
    isIdle: () => active().every(isSurvey) && !tasks.hasWaiting(loop.id),
    isSurveying: () => active().some(isSurvey),
    has: (taskId) => tasks.find(loop.id, taskId) !== undefined,
    leftOver: () => ({ failed: tasks.withStatus(loop.id, 'failed').length, blocked: tasks.counts(loop.id).blocked }),
    undeliveredNoteId: () =>
      store.notes.undelivered(loop.id).find(({ id }) => !tasks.find(loop.id, noteTaskId(id)))?.id ?? null,
    nextTopic: () => store.topics.unused(loop.projectId)[0] ?? null,
    approvedProposals: (limit) => store.proposals.toApply(loop.projectId).slice(0, limit),
  };
}

function withOutcome({ tasks }: Store, loop: LoopRow): TaskState[] {
  return tasks
    .withStatus(loop.id, 'deciding')
    .flatMap(({ outcome, ...task }) => (outcome ? [{ ...task, outcome }] : []));
}

/** An optional step that no budget is left for must not keep its task from ending. */
function forgone({ tasks }: Store, loop: LoopRow): TaskState[] {
  if (!limitReached(loop)?.budget) return [];
  return tasks
    .ready(loop.id, 3)
    .filter(({ step }) => step.kind === 'agent' && step.optional)
    .map((task) => ({ ...task, outcome: { kind: 'forgone' } }));
}

export function limitsFor(loop: Pick<LoopRow, 'strategy' | 'settings' | 'allowance'>): Limits {
  return limitsOf(strategies[loop.strategy], loop.settings, loop.allowance);
}

export function limitReached(loop: LoopRow): ReachedLimit | null {
  return reachedLimit(loop, limitsFor(loop), strategies[loop.strategy].stallLimit(loop.settings));
}

/** What speaks against an agent that says there is nothing left to do. Null if the facts bear it out. */
export function workLeft(store: Store, loop: LoopRow): string | null {
  const { open, blocked, waiting, failed } = store.tasks.counts(loop.id);
  if (store.tasks.withUnlandedWork(loop.id).length > 0) return 'Some work has not landed.';
  const verification = headVerification(loop);
  if (verification !== 'verified' && verification !== 'unchecked') return 'The checks are not green.';
  if (open + blocked + waiting + failed > 0) return 'Some tasks are not done.';
  if (store.tasks.hasWaiting(loop.id)) return 'A judgment is open.';
  if (store.tasks.openFlags(loop.id).length > 0) return 'Weakened tests have not been restored.';
  return loop.landings > 0 || loop.unmerged ? null : 'Nothing has landed.';
}
