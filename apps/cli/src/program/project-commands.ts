import { Argument } from 'commander';
import { type CommandSpec, json, option } from './command-spec.ts';
import { agentFlags, sandboxFlag } from './loop-flags.ts';
import { agentNames, repeated } from './values.ts';

export const projectCommands: CommandSpec[] = [
  {
    name: 'init',
    summary: 'Write a commented ralphd.yaml from what the project uses',
    examples: ['ralphd init', 'ralphd init --skills'],
    options: [
      option('--skills', 'also install the /ralph and /ralph-prd skills for your agent'),
      option('--force', 'replace files that are already there'),
      json,
    ],
    load: async () => (await import('../actions/project.ts')).initProject,
  },
  {
    name: 'preflight',
    summary: 'Check that a loop would have what it needs',
    details: 'It exits 4 if an item is red. On a terminal it offers each approval and fix.',
    examples: ['ralphd preflight', 'ralphd preflight --fix -a codex', 'ralphd preflight --approve all --json'],
    options: [
      option('--fix', 'first run the fixes that need nobody at the keyboard'),
      option('--approve <key>', "approve an item's wider access, or all; repeat it for more", repeated),
      option('--check <command>', 'a check, as run would get it', repeated),
      sandboxFlag,
      json,
      ...agentFlags,
    ],
    load: async () => (await import('../actions/preflight.ts')).preflight,
  },
  {
    name: 'login',
    summary: "Run an agent's own login, inside the chosen sandbox",
    examples: ['ralphd login', 'ralphd login codex --sandbox docker'],
    arguments: [new Argument('[agent]', "the agent; by default the project's").choices(agentNames)],
    options: [sandboxFlag],
    load: async () => (await import('../actions/login.ts')).login,
  },
  {
    name: 'report',
    summary: 'Print what happened lately, as Markdown',
    examples: ['ralphd report', 'ralphd report --since 12h'],
    options: [option('--since <time>', 'how far back, such as 12h or 30d (default: 7d)'), json],
    load: async () => (await import('../actions/project.ts')).printReport,
  },
  {
    name: 'export',
    summary: 'Print history, judgments and proposals as JSON Lines',
    examples: ['ralphd export'],
    options: [option('--json', 'print one JSON array instead')],
    load: async () => (await import('../actions/project.ts')).exportHistory,
  },
];
