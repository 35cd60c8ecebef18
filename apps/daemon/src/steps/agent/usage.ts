import { estimateCost, type SessionState } from '@ralphd/agents';
import type { Activity, Tokens } from '@ralphd/contracts';
import { mergeWith } from 'es-toolkit';
import type { Store } from '../../store/index.ts';

export interface Usage {
  tokens: Tokens;
  model: string | null;
  costUsd: number | null;
  costEstimated: boolean;
}

export function countTokens({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite;
}

type Times = Partial<Record<Activity, number>>;

export function addTimes(a: Times, b: Times): Times {
  return mergeWith(
    { ...a },
    b,
    (first: number | undefined, second: number | undefined) => (first ?? 0) + (second ?? 0),
  );
}

/** Where the agent reports no cost, it is estimated from the price list, and labelled so. */
export async function usageOf(store: Store, iterationId: number, state: Readonly<SessionState>): Promise<Usage> {
  const { agent, model: asked } = store.iterations.get(iterationId);
  const [tokens, model] = [{ ...state.tokens }, state.model ?? asked];
  if (state.costUsd !== null || countTokens(tokens) === 0)
    return { tokens, model, costUsd: state.costUsd, costEstimated: false };
  const costUsd = await estimateCost(model, agent, tokens);
  return { tokens, model, costUsd, costEstimated: costUsd !== null };
}

/** The loop's totals move with each update, so a budget holds across lanes, and a crash forgets no spending. */
export function recordUsage(store: Store, iterationId: number, usage: Usage, final: boolean): void {
  const before = store.iterations.get(iterationId);
  const loop = store.loops.get(before.loopId);
  const moreTokens = countTokens(usage.tokens) - countTokens(before.tokens);
  const moreCost = (usage.costUsd ?? 0) - (before.costUsd ?? 0);
  if (moreTokens === 0 && usage.costUsd === before.costUsd && usage.model === before.model && !usage.costEstimated)
    return;
  store.iterations.update(iterationId, usage);
  store.loops.update(loop.id, {
    tokens: loop.tokens + moreTokens,
    costUsd: usage.costUsd === null && loop.costUsd === null ? null : (loop.costUsd ?? 0) + moreCost,
    costEstimated: loop.costEstimated || (final && usage.costEstimated),
  });
  if (usage.costUsd !== null) store.tallies.add(loop.projectId, 'cost', moreCost);
}
