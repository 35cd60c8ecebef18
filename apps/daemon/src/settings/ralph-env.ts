import { type AgentChoice, AgentName, type SettingsLayer, Tier, UserError } from '@ralphd/contracts';
import { parse } from 'dotenv';
import { set } from 'es-toolkit/compat';
import { checkLayer } from './layer.ts';

// `.ralph/.env`, the settings of Santander's ralph-loop.sh. It is read as data, never run.

export const ralphEnvFile = '.ralph/.env';

const tools = ['codex', 'claude', 'gemini', 'devin'] as const satisfies AgentName[];

/** What that script passes by default. ralphd's adapters already do the same, and a CLI may refuse a flag twice. */
const usualFlags =
  /--dangerously-(bypass-approvals-and-sandbox|skip-permissions)|--skip-git-repo-check|--permission-mode[ =](bypassPermissions|dangerous)|--approval-mode[ =]yolo|--yolo|--skip-trust/g;

const asWord = (value: string): string => value.toLowerCase();
const asFlag = (value: string): unknown => ({ true: true, false: false })[asWord(value)] ?? value;
const asArguments = (value: string): string[] => value.replace(usualFlags, '').split(/\s+/).filter(Boolean);

const keys: Record<string, [setting: string, read: (value: string) => unknown]> = {
  RALPH_TOOL: ['agent', asWord],
  RALPH_MODEL_CAPABILITY: ['tier', asWord],
  RALPH_THINKING: ['thinking', asFlag],
  RALPH_MEMORY_MAX: ['memoryMax', (value) => value.replace(/[kmgtpe]$/, (unit) => unit.toUpperCase())],
  RALPH_LOOP_MAX_LOGS: ['keepLogs', Number],
  ...Object.fromEntries(
    tools.flatMap((tool) => {
      const prefix = `RALPH_${tool.toUpperCase()}`;
      return [
        [`${prefix}_COMMAND`, [`agents.${tool}.command`, (value: string) => (value === tool ? undefined : value)]],
        [`${prefix}_FLAGS`, [`agents.${tool}.args`, asArguments]],
        ...Tier.options.map((tier) => [
          `${prefix}_MODEL_${tier.toUpperCase()}`,
          [`agents.${tool}.models.${tier}`, String],
        ]),
      ];
    }),
  ),
};

function variablesOf(text: string): Record<string, string> {
  return Object.fromEntries(Object.entries(parse(text)).map(([key, value]) => [key.toUpperCase(), value.trim()]));
}

/** Null for a file with none of that script's keys: other tools keep a `.ralph` folder too. */
export function ralphEnvLayer(text: string): SettingsLayer | null {
  const variables = variablesOf(text);
  const switching = variables.RALPH_SWITCH_ON_EXHAUSTION;
  if (switching === undefined && !Object.keys(keys).some((key) => key in variables)) return null;

  const values: Record<string, unknown> = variables.RALPH_MEMORY_MAX === '' ? { memoryMax: 'infinity' } : {};
  for (const [key, [setting, read]] of Object.entries(keys)) {
    const value = variables[key] && read(variables[key]);
    if (value !== undefined && value !== '') set(values, setting, value);
  }
  const switches = asFlag(switching || 'true');
  if (typeof switches !== 'boolean') {
    throw new UserError(`${ralphEnvFile}: RALPH_SWITCH_ON_EXHAUSTION is "${switching}".`, 'Set it to true or false.');
  }
  values.fallback = switches ? inTurnAfter(AgentName.safeParse(values.agent).data) : [];

  const keyOf = (path: PropertyKey[]): string =>
    Object.keys(keys).find((key) => keys[key]?.[0] === path.join('.')) ?? '';
  return checkLayer(values, (path) => `${ralphEnvFile}, ${keyOf(path)}`);
}

function inTurnAfter(agent: AgentName | undefined): AgentName[] {
  const place = agent ? (tools as readonly AgentName[]).indexOf(agent) : -1;
  return [...tools.slice(place + 1), ...tools.slice(0, Math.max(place, 0))];
}

/** All that an agent's own edit of the file may change. */
export function choiceIn(text: string): AgentChoice {
  const { RALPH_MODEL_CAPABILITY: tier = '', RALPH_THINKING: thinking = '' } = variablesOf(text);
  const thinks = asFlag(thinking);
  return { tier: Tier.safeParse(asWord(tier)).data, thinking: typeof thinks === 'boolean' ? thinks : undefined };
}

/** The file as an agent finds it in its lane: those two keys, and nothing else that the user keeps there. */
export function choiceAsFile({ tier, thinking }: AgentChoice): string {
  return `RALPH_MODEL_CAPABILITY=${tier ?? ''}\nRALPH_THINKING=${thinking ?? ''}\n`;
}
