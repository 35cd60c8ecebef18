import type { AgentName, Limits, SandboxName, SettingsLayer } from '@ralphd/contracts';
import { formatDuration } from '../text/format.ts';

export interface Flag {
  label: string;
  /** Its name on the command line. */
  option: string;
  /** `on` and `off` are switches that turn their setting that way. `list` is comma-separated; `lines` repeats the option. */
  kind: 'text' | 'count' | 'amount' | 'list' | 'lines' | 'on' | 'off';
  choices?: readonly string[];
  placeholder?: string;
}

const agents = ['claude', 'codex', 'gemini', 'devin', 'command'] satisfies AgentName[];
const sandboxes = ['native', 'docker', 'sbx', 'none'] satisfies SandboxName[];

/** The settings that a form can give, by their path. One row makes the field, the request and the command. */
export const flagTable = {
  tasks: { label: 'Task file', option: '--tasks', kind: 'text', placeholder: 'The first one found' },
  promptFile: { label: 'Or a prompt file', option: '--prompt-file', kind: 'text', placeholder: 'PROMPT.md' },
  agent: { label: 'Agent', option: '--agent', kind: 'text', choices: agents },
  agentCommand: {
    label: 'Agent command',
    option: '--agent-command',
    kind: 'text',
    placeholder: 'Reads the prompt on stdin and prints text',
  },
  model: { label: 'Model', option: '--model', kind: 'text', placeholder: "The agent's own" },
  sandbox: { label: 'Sandbox', option: '--sandbox', kind: 'text', choices: sandboxes },
  fallback: { label: 'Fallback agents', option: '--fallback', kind: 'list', placeholder: 'codex, gemini' },
  maxIterations: { label: 'Max iterations', option: '--max-iterations', kind: 'count' },
  attempts: { label: 'Attempts per task', option: '--attempts', kind: 'count' },
  parallel: { label: 'Parallel lanes', option: '--parallel', kind: 'count' },
  maxBudgetUsd: { label: 'Budget (USD)', option: '--max-budget-usd', kind: 'amount' },
  maxTokens: { label: 'Max tokens', option: '--max-tokens', kind: 'count' },
  maxTime: { label: 'Max time', option: '--max-time', kind: 'text' },
  timeout: { label: 'Iteration timeout', option: '--timeout', kind: 'text' },
  idleTimeout: { label: 'Idle timeout', option: '--idle-timeout', kind: 'text' },
  branch: { label: 'Branch', option: '--branch', kind: 'text', placeholder: 'ralph/<name>' },
  checks: {
    label: 'Checks, one per line',
    option: '--check',
    kind: 'lines',
    placeholder: 'Discovered from the project',
  },
  review: { label: 'Have a second agent review each task', option: '--review', kind: 'on' },
  autoMerge: { label: 'Merge each landing into my checkout when that is safe', option: '--auto-merge', kind: 'on' },
  'sprint.focus': {
    label: 'Focus',
    option: '--focus',
    kind: 'text',
    placeholder: 'Error handling is inconsistent (or leave it to the team)',
  },
  'sprint.codebase': { label: 'Part of the project', option: '--codebase', kind: 'text', placeholder: 'All of it' },
  'sprint.roles': {
    label: 'Roles',
    option: '--roles',
    kind: 'list',
    placeholder: 'product, architect, engineer, reviewer',
  },
  'sprint.roleBudget': { label: 'Role budget', option: '--role-budget', kind: 'count', placeholder: 'Default' },
  'sprint.sprints': { label: 'Sprints', option: '--sprints', kind: 'count', placeholder: 'Default' },
  'sprint.blitz': { label: 'Blitz proposals', option: '--blitz', kind: 'count', placeholder: 'Default' },
  'sprint.cycles': { label: 'Cycles', option: '--cycles', kind: 'count', placeholder: 'Default' },
  'sprint.fromBacklog': { label: 'Take the focus from the topics', option: '--from-backlog', kind: 'on' },
  'sprint.director': { label: 'Go without the Director', option: '--no-director', kind: 'off' },
} satisfies { [Path in keyof SettingsLayer | `sprint.${keyof NonNullable<SettingsLayer['sprint']>}`]?: Flag };

export type FlagName = keyof typeof flagTable;

/** What the fields hold. An empty one leaves its setting to the project. */
export type FlagValues = Partial<Record<FlagName, string>>;

/** The values in effect, to show in the empty fields. */
export function effectiveValues({
  agent,
  sandbox,
  limits,
}: {
  agent: string;
  sandbox: string;
  limits: Limits;
}): FlagValues {
  return {
    agent,
    sandbox,
    maxIterations: String(limits.maxIterations),
    attempts: String(limits.attempts),
    parallel: String(limits.parallel),
    maxBudgetUsd: String(limits.maxBudgetUsd ?? 'No limit'),
    maxTokens: String(limits.maxTokens ?? 'No limit'),
    maxTime: limits.maxTimeMs === null ? 'No limit' : formatDuration(limits.maxTimeMs),
    timeout: formatDuration(limits.timeoutMs),
    idleTimeout: formatDuration(limits.idleTimeoutMs),
  };
}
