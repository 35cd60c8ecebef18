import { type AgentChoice, type AgentName, type Settings, Tier } from '@ralphd/contracts';

export type Choice = AgentChoice & { agent: AgentName };

interface Situation {
  settings: Settings;
  /** The loop's agent: the one set, or the one found at its start. */
  agent: AgentName;
  role: string;
  /** What the task asks for, and what the agent asked for itself. They apply to the role that does the work. */
  asked: AgentChoice[];
  attempts: number;
}

/** The agents that may do a step, best first: the chosen one, then the fallbacks. */
export function agentChoices({ settings, agent, role, asked, attempts }: Situation): Choice[] {
  const { model, tier, thinking } = settings;
  const chosen = [settings.roles[role] ?? {}, ...asked].reduce<Choice>(narrow, { agent, model, tier, thinking });
  const first = settings.escalate && attempts > 0 ? stepUp(chosen, attempts) : chosen;
  const others = [...new Set([agent, ...settings.fallback])].filter((name) => name !== first.agent);
  return [first, ...(settings.fallback.length > 0 ? others : []).map((name) => narrow(first, { agent: name }))];
}

/** A model's name means nothing to another agent, and would hide a tier that was asked for more closely. */
function narrow(wider: Choice, closer: AgentChoice): Choice {
  const agent = closer.agent ?? wider.agent;
  const keepsModel = agent === wider.agent && closer.tier === undefined;
  return {
    agent,
    model: closer.model ?? (keepsModel ? wider.model : undefined),
    tier: closer.tier ?? wider.tier,
    thinking: closer.thinking ?? wider.thinking,
  };
}

function stepUp(choice: Choice, steps: number): Choice {
  const tiers = Tier.options;
  const tier = tiers[Math.min(tiers.indexOf(choice.tier ?? 'med') + steps, tiers.length - 1)];
  return narrow(choice, { tier });
}
