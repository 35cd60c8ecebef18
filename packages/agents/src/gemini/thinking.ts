import type { Environment } from '@ralphd/contracts';
import type { SessionRequest } from '../adapter.ts';
import { chooseEffort } from '../launch/model.ts';

/** Gemini 2.5 takes a budget, which a Pro model needs to be at least 128. Gemini 3 takes a level. */
const presets = {
  none: { thinkingBudget: 0, thinkingLevel: 'LOW' },
  least: { thinkingBudget: 128, thinkingLevel: 'LOW' },
  low: { thinkingBudget: 1024, thinkingLevel: 'LOW' },
  medium: { thinkingBudget: -1, thinkingLevel: 'HIGH' },
  high: { thinkingBudget: 8192, thinkingLevel: 'HIGH' },
};

const families = [
  ['thinkingBudget', 'chat-base-2.5'],
  ['thinkingLevel', 'chat-base-3'],
] as const;

/**
 * Thinking is only a setting, and lanes share one settings file. So the file holds every preset, each for the models
 * that a variable names, and a session sets the variables of one.
 */
export const thinkingOverrides = Object.entries(presets).flatMap(([preset, values]) =>
  families.map(([field]) => ({
    match: { model: `$${variableOf(preset, field)}` },
    modelConfig: { generateContentConfig: { thinkingConfig: { [field]: values[field] } } },
  })),
);

export function thinkingVariables(request: SessionRequest, model: string | null): Environment {
  const off = model?.includes('flash') ? 'none' : 'least';
  const preset = request.thinking === false ? off : chooseEffort(request);
  return preset ? Object.fromEntries(families.map(([field, family]) => [variableOf(preset, field), family])) : {};
}

function variableOf(preset: string, field: string): string {
  return `RALPHD_GEMINI_${preset}_${field}`.toUpperCase();
}
