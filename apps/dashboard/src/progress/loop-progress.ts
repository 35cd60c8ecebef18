import type { Loop } from '@ralphd/contracts';
import { formatCost } from '../text/format.ts';

/** Zero for a loop that works from no list. */
export function taskTotal(loop: Loop): number {
  return Object.values(loop.tasks).reduce((sum, count) => sum + count, 0);
}

export function describeSpend({ costUsd, costEstimated, limits }: Loop): string {
  const cost = formatCost(costUsd, costEstimated);
  if (limits.maxBudgetUsd === null) return cost;
  return `${cost}${costUsd === null ? ', limit' : ' of'} ${formatCost(limits.maxBudgetUsd)}`;
}
