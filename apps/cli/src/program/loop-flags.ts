import type { Option } from 'commander';
import { json, option } from './command-spec.ts';
import {
  agentList,
  agentNames,
  commaList,
  count,
  dollars,
  repeated,
  sandboxNames,
  text,
  tiers,
  whole,
} from './values.ts';

// No flag has a default of its own: one that is left out must not hide the project's settings.

function under(heading: string, options: Option[]): Option[] {
  return options.map((flag) => flag.helpGroup(heading));
}

export const agentFlags = under('Agent:', [
  option('-a, --agent <name>', 'the agent; by default the first that is installed and logged in').choices(agentNames),
  option('--agent-command <command>', 'for the command agent: a shell command that reads the prompt', text),
  option('--fallback <agents>', 'agents that take over during a hold, such as codex,gemini', agentList),
  option('--model <name>', "the model (default: the agent's own)", text),
  option('--tier <tier>', 'picks the model and the effort').choices(tiers),
  option('--thinking', 'turn extended thinking on'),
  option('--no-thinking', 'turn it off'),
  option('--escalate', 'step up one tier after each failed attempt'),
  option('--adapter <kind>', "run the vendor's CLI, which is the default, or its SDK").choices(['cli', 'sdk']),
  option('--sdk-provider <name>', 'short for --adapter sdk --agent NAME')
    .choices(['claude', 'codex'])
    .conflicts('agent'),
]);

export const limitFlags = under('Limits (a time has a unit: 90s, 20m, 8h):', [
  option('-n, --max-iterations <n>', "default: 10 for a prompt loop, else enough for each task's attempts", count),
  option('--once', 'one iteration').conflicts('maxIterations'),
  option('--attempts <n>', 'attempts per task (default: 3)', count),
  option('--parallel <n>', 'lanes (default: 1)', count),
  option('--timeout <time>', 'per iteration (default: 60m)'),
  option('--idle-timeout <time>', 'silence that ends an iteration (default: 15m)'),
  option('--max-budget-usd <dollars>', 'dollars per loop', dollars),
  option('--max-tokens <n>', 'tokens per loop', count),
  option('--max-time <time>', 'working time per loop'),
]);

const landing = 'Checks and landing:';

export const landingFlags = under(landing, [
  option('--check <command>', 'a check; repeat it for more (default: discovered)', repeated),
  option('--review', 'a second agent judges each task against its criteria'),
  option('--no-review', 'no second agent, whatever the settings say'),
  option('--auto-merge', 'bring each landing into your checkout when that is safe'),
  option('--no-auto-merge', 'leave your checkout alone, whatever the settings say'),
  option('--no-enhancements', "don't queue the proposals that agents make"),
]);

export const sandboxFlag = option('--sandbox <name>', 'where the agent runs; native by default').choices(sandboxNames);

export const noWait = option('--no-wait', 'exit once only a person can move the loop on; it stays parked');

export const viewFlags = [option('--detach', "print the loop's id and return").conflicts('wait'), noWait, json];

/** What every command that starts a loop takes. */
export const startFlags = [
  sandboxFlag,
  ...viewFlags,
  ...agentFlags,
  ...limitFlags,
  ...landingFlags,
  option('--branch <name>', "the loop's branch (default: ralph/<name>)", text).helpGroup(landing),
];

export const sprintFlags = under('Sprint:', [
  option('--codebase <path>', 'the part of the project to improve (default: all of it)', text),
  option('--focus <text>', 'what to improve', text),
  option('--roles <roles>', 'in order (default: product,architect,engineer,reviewer)', commaList),
  option('--role-budget <n>', 'role calls per sprint (default: three per role)', count),
  option('--no-director', 'run the roles in order, with no Director'),
  option('--sprints <n>', 'sprints per cycle (default: 1)', whole),
  option('--blitz <n>', 'approved proposals to apply after the sprints of a cycle (default: 0)', whole),
  option('--cycles <n>', 'rounds of sprints plus blitz (default: 1)', count),
  option('--from-backlog', "take each sprint's focus from the topics"),
  option('--auto-commit', 'the same as --auto-merge'),
]);
