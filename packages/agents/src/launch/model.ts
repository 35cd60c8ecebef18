import type { AgentName } from '@ralphd/contracts';
import type { SessionRequest } from '../adapter.ts';
import defaultModels from './default-models.json' with { type: 'json' };

/** Null leaves the choice to the agent. */
export function chooseModel(agent: AgentName, { model, tier, settings }: SessionRequest): string | null {
  if (model || !tier) return model ?? null;
  return settings.models?.[tier] ?? (agent === 'command' ? null : defaultModels[agent][tier]);
}

export function chooseEffort({ tier, thinking }: SessionRequest): 'low' | 'medium' | 'high' | null {
  if (thinking === false) return 'low';
  return tier === 'med' ? 'medium' : (tier ?? null);
}
