import type { Limits, Settings } from '@ralphd/contracts';
import ms, { type StringValue } from 'ms';
import type { Strategy } from '../strategy.ts';
import { plural } from '../text.ts';

/** Takes a `Duration`, which the settings' schema has already checked. */
export function milliseconds(duration: string): number {
  return ms(duration as StringValue);
}

export function limitsOf(strategy: Strategy, settings: Settings, allowance: number): Limits {
  return {
    maxIterations: settings.maxIterations ?? strategy.defaultIterations(settings, allowance),
    attempts: settings.attempts,
    parallel: settings.parallel,
    timeoutMs: milliseconds(settings.timeout),
    idleTimeoutMs: milliseconds(settings.idleTimeout),
    maxBudgetUsd: settings.maxBudgetUsd ?? null,
    maxTokens: settings.maxTokens ?? null,
    maxTimeMs: settings.maxTime === undefined ? null : milliseconds(settings.maxTime),
  };
}

export interface Spending {
  /** Those that count toward the limit. */
  spentIterations: number;
  /** In a row, with no real change. */
  idleIterations: number;
  costUsd: number | null;
  tokens: number;
  workedMs: number;
}

/** A `budget` stops every agent at once. Other limits let the work in hand be judged and land. */
export interface ReachedLimit {
  budget: boolean;
  reason: string;
}

export function reachedLimit(spent: Spending, limits: Limits, stallLimit: number): ReachedLimit | null {
  const budget = (what: string): ReachedLimit => ({ budget: true, reason: `The budget of ${what} is spent.` });
  if (limits.maxBudgetUsd !== null && (spent.costUsd ?? 0) >= limits.maxBudgetUsd)
    return budget(`$${limits.maxBudgetUsd}`);
  if (limits.maxTokens !== null && spent.tokens >= limits.maxTokens) return budget(plural(limits.maxTokens, 'token'));
  if (limits.maxTimeMs !== null && spent.workedMs >= limits.maxTimeMs)
    return budget(ms(limits.maxTimeMs, { long: true }));
  if (spent.idleIterations >= stallLimit) {
    return {
      budget: false,
      reason: `Stalled: ${plural(spent.idleIterations, 'iteration')} in a row changed nothing real.`,
    };
  }
  if (spent.spentIterations >= limits.maxIterations) {
    return { budget: false, reason: `The limit of ${plural(limits.maxIterations, 'iteration')} is reached.` };
  }
  return null;
}

/** An agent that only appends to its notes is getting nowhere. */
export function isNotesFile(path: string): boolean {
  return /(^|\/)(progress|notes?|log|scratchpad|journal|activity|memory|learnings)\.(md|txt|log)$/i.test(path);
}
