import { bullets, plural } from '@ralphd/core';
import { groupBy, sumBy } from 'es-toolkit';
import prettyMs from 'pretty-ms';
import type { LoopRow, NamedIteration, Store } from '../../store/index.ts';
import { dollars } from '../../views/markdown.ts';

/** What a sprint has cost, for its Director. A retrospective gets it by role, with the settings that it may change. */
export function describeSpending(store: Store, loop: LoopRow, taskId: string, inDetail: boolean): string {
  const sessions = store.iterations.list({ loopId: loop.id, taskId, limit: 200 }).reverse();
  const { maxBudgetUsd, attempts, timeout, idleTimeout, tier = 'unset', escalate } = loop.settings;
  const left = maxBudgetUsd === undefined ? '' : ` Left of the budget: ${dollars(maxBudgetUsd - (loop.costUsd ?? 0))}.`;
  const total = `This sprint: ${summarise(sessions)}.${left}`;
  if (!inDetail) return total;
  const byRole = Object.entries(groupBy(sessions, ({ role }) => role));
  return [
    total,
    bullets(byRole.map(([role, own]) => `${role}: ${summarise(own)}`)),
    `Settings: attempts ${attempts}, timeout ${timeout}, idleTimeout ${idleTimeout}, tier ${tier}, escalate ${escalate}.`,
  ].join('\n');
}

function summarise(sessions: NamedIteration[]): string {
  const time = sumBy(sessions, ({ startedAt, endedAt }) => (endedAt ?? startedAt) - startedAt);
  const cost = sessions.some(({ costUsd }) => costUsd !== null) ? sumBy(sessions, ({ costUsd }) => costUsd ?? 0) : null;
  return `${plural(sessions.length, 'session')}, ${prettyMs(time, { secondsDecimalDigits: 0 })}, cost ${dollars(cost)}`;
}
