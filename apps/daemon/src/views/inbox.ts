import type { Hold, Judgment, RefusedHost } from '@ralphd/contracts';
import { pick } from 'es-toolkit';
import { shownId } from '../steps/context.ts';
import type { JudgmentRow, Store } from '../store/index.ts';

export function judgmentView(store: Store, row: JudgmentRow): Judgment {
  const task = store.tasks.find(row.loopId, row.taskId);
  return {
    ...pick(row, ['id', 'loopId', 'iterationId', 'kind', 'createdAt']),
    ...pick(row, ['question', 'context', 'options', 'recommendation', 'answer', 'answeredAt']),
    loopName: store.loops.get(row.loopId).name,
    projectName: store.projects.get(row.projectId).name,
    taskId: task ? shownId(task) : null,
    hasDiff: row.diff !== null,
  };
}

/** A hold that no live loop could be waiting on needs nobody. */
export function holdViews(store: Store): Hold[] {
  const holds = store.holds.list();
  const matters = ({ until }: Hold): boolean =>
    (until ?? 0) > Date.now() || store.loops.list({ live: true, limit: 1 }).length > 0;
  return holds
    .map(({ id, agent, kind, message, fix, until, createdAt }) => ({ id, agent, kind, message, fix, until, createdAt }))
    .filter(matters);
}

export function refusedHostViews(store: Store): RefusedHost[] {
  return store.refusedHosts.open().map(({ id, projectId, loopId, host, createdAt }) => ({
    id,
    projectId,
    loopId,
    host,
    createdAt,
    projectName: store.projects.get(projectId).name,
  }));
}
