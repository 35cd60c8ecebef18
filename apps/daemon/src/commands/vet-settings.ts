import { adapters, estimateCost } from '@ralphd/agents';
import { type AgentName, type Settings, UserError } from '@ralphd/contracts';
import { agentChoices, type Choice } from '@ralphd/core';
import { closest } from 'fastest-levenshtein';
import type { CheckoutFiles } from '../settings/checkout-files.ts';
import { promptPath } from '../steps/agent/briefing.ts';
import type { Reach } from '../workplace/reach.ts';

/** A cap that can't be enforced is refused, not quietly ignored. */
export async function vetBudget(
  settings: Settings,
  agent: AgentName,
  reach: Reach,
  isUsable: (agent: AgentName) => Promise<boolean>,
): Promise<void> {
  if (settings.maxBudgetUsd === undefined && settings.maxTokens === undefined) return;
  const choices = ['worker', ...Object.keys(settings.roles)].flatMap((role) =>
    agentChoices({ settings, agent, role, asked: [], attempts: 0 }),
  );
  for (const choice of choices) {
    const { reports } = adapters[choice.agent];
    if (reports === 'cost' || (choice.agent !== agent && !(await isUsable(choice.agent)))) continue;
    if (reports === 'nothing') {
      throw new UserError(
        `The ${choice.agent} agent reports no cost and no tokens, so that budget could not be enforced.`,
        'Limit the loop with --max-time or -n instead.',
      );
    }
    const model = modelOf(choice, settings, reach);
    if (
      settings.maxBudgetUsd !== undefined &&
      (await estimateCost(model, choice.agent, { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 })) === null
    ) {
      throw new UserError(
        `${choice.agent} reports no cost, and the price of ${model ?? 'its default model'} is not known, so a dollar budget could not be enforced.`,
        'Choose a model with --model or --tier, or use --max-tokens.',
      );
    }
  }
}

function modelOf(choice: Choice, settings: Settings, reach: Reach): string | null {
  const request = {
    ...reach.agentContext(choice.agent, settings),
    ...choice,
    readOnly: false,
    args: [],
    promptFile: '',
    scratchDir: '',
  };
  return adapters[choice.agent].invocation(request).model;
}

const sprintRoles = ['product', 'architect', 'engineer', 'reviewer'];

export function vetRoles(settings: Settings, files: CheckoutFiles): void {
  for (const role of settings.sprint.roles) {
    if (role === 'director')
      throw new UserError('The Director is not one of the roles: it runs between them.', 'Take it out of the list.');
    if (sprintRoles.includes(role) || files.text(promptPath(role, settings)) !== null) continue;
    throw new UserError(
      `There is no role "${role}".`,
      `Did you mean "${closest(role, sprintRoles)}"? To add a role, write its prompt in ${promptPath(role, settings)}.`,
    );
  }
}
