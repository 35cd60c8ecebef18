import { z } from 'zod';
import { AgentChoice, AgentName, Tier } from './agent.ts';
import { durationHint, durationPattern } from './input-limits.ts';

export const Duration = z.string({ error: durationHint }).regex(durationPattern, durationHint);

const count = z.int().positive();
const text = z.string().min(1);
const texts = z.array(text);
const hosts = z.array(
  z
    .string()
    .regex(
      /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-fA-F:]+\])(:\d+)?$/,
      'must be a host such as example.com, *.example.com or 127.0.0.1:5432',
    ),
);
const variables = z.array(z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name, with no value"));

export const SandboxName = z.enum(['native', 'docker', 'sbx', 'none']);
export type SandboxName = z.infer<typeof SandboxName>;

const AgentSettings = z.strictObject({
  command: text.optional().describe('The executable, where it is not the usual name on PATH.'),
  args: texts.optional().describe('Extra arguments for this agent.'),
  models: z.partialRecord(Tier, text).optional().describe('The model of each tier.'),
  useApiKey: z.boolean().optional().describe('Pass the API key in your environment even though you are logged in.'),
});
export type AgentSettings = z.infer<typeof AgentSettings>;

const RoleSettings = AgentChoice.extend({
  prompt: text.optional().describe("A file that replaces the role's prompt, or defines a new role."),
});

const CheckSetting = z.union([
  text,
  z.strictObject({ name: text.optional(), command: text, formats: z.boolean().optional() }),
]);

const ProbeSetting = z.strictObject({
  name: text,
  command: text.describe('A shell command that exits 0 when all is well. It runs outside the sandbox.'),
  fix: text.optional(),
  required: z.boolean().optional().describe('False makes a failure a warning.'),
});

/** Every setting. A layer (flags, `ralphd.yaml`, `config.yaml`) gives any part of it. */
export const Settings = z.strictObject({
  ...AgentChoice.shape,
  agentCommand: text
    .optional()
    .describe('For the `command` agent: a shell command that reads the prompt and prints text.'),
  agentArgs: texts.default([]).describe('Extra arguments for the agent.'),
  fallback: z.array(AgentName).default([]).describe('Agents that take over, in order, while the first is on hold.'),
  adapter: z.enum(['cli', 'sdk']).default('cli').describe("Run the vendor's CLI, or its SDK."),
  escalate: z.boolean().default(false).describe('Step up one tier after each failed attempt.'),
  agents: z
    .partialRecord(AgentName, AgentSettings)
    .default({})
    .describe('Per agent: `command`, `args`, `models.<tier>`, `useApiKey`.'),
  roles: z
    .record(z.string(), RoleSettings)
    .default({})
    .describe('Per role: `agent`, `model`, `tier`, `thinking`, `prompt`.'),

  tasks: text.optional().describe('The task list. Default: the first one found.'),
  promptFile: text.optional().describe('The prompt file. Default: the first one found.'),
  language: text.optional().describe('The language in which agents write to you, such as `ja`.'),
  contextFile: text.optional().describe('Background on the project, given to every iteration.'),
  guidanceFile: text.optional().describe('Guidance on how to work, given to every iteration.'),

  maxIterations: count
    .optional()
    .describe("Default: 10 for a prompt loop, and enough for each task's attempts otherwise."),
  attempts: count.default(3).describe('Attempts per task before it is parked.'),
  stallAfter: count.default(3).describe('Iterations in a row with no real change that stop a prompt loop.'),
  parallel: count.max(64).default(1).describe('Lanes.'),
  parallelChecks: count.optional().describe('How many lanes may run checks at once. Default: all of them.'),
  timeout: Duration.default('60m').describe('Per iteration.'),
  idleTimeout: Duration.default('15m').describe(
    'Silence that ends an iteration. An open tool call gets `checkTimeout`.',
  ),
  checkTimeout: Duration.default('30m').describe('Per check, and for set-up.'),
  maxBudgetUsd: z.number().positive().optional().describe('Dollars per loop.'),
  maxTokens: count.optional().describe('Tokens per loop.'),
  maxTime: Duration.optional().describe('Working time per loop.'),

  checks: z.array(CheckSetting).optional().describe('Commands, or `{name, command, formats}`. Default: discovered.'),
  review: z.boolean().default(false).describe('A second agent judges each task against its criteria.'),
  protect: texts.default([]).describe("Globs that need a judgment to change, besides ralphd's settings and CI files."),
  setup: z
    .union([text, z.literal(false)])
    .optional()
    .describe('Prepares a lane; runs again when a lock file changes. Default: discovered.'),
  teardown: text.optional().describe('Runs in a lane before it is removed.'),
  copyFiles: texts.default([]).describe('Ignored files to copy into each lane, such as `.env.local`.'),
  dev: z
    .union([text, z.literal(false)])
    .optional()
    .describe('Serves the app on `$PORT`. Default: discovered.'),
  pages: texts.default(['/']).describe('Pages that ralphd opens after the checks.'),
  browser: text.optional().describe('The path of Chrome, Edge or Chromium. Default: found where it is installed.'),

  branch: text.optional().describe('Default: `ralph/<name>`.'),
  autoMerge: z.boolean().default(false).describe('Bring each landing into your checkout when that is safe.'),
  release: z
    .strictObject({
      deploy: text.optional().describe('Runs after the merge.'),
      check: text.optional().describe('Checks production after the deploy.'),
      approve: z.boolean().default(true).describe('Ask a person before the deploy.'),
      env: variables.default([]).describe('Variables for release steps only.'),
      hosts: hosts.default([]).describe('Hosts for release steps only.'),
    })
    .prefault({}),

  sandbox: SandboxName.default('native').describe('The launcher.'),
  image: text.optional().describe('The image of the `docker` launcher.'),
  memoryMax: z
    .string()
    .regex(/^(\d+[KMGTPE%]?|infinity)$/, 'must be a size such as 8G, a share such as 50%, or infinity')
    .default('8G')
    .describe('Memory per iteration, where the platform can cap it.'),
  access: z
    .strictObject({
      hosts: hosts.default([]).describe('More hosts that the agent may reach.'),
      env: variables.default([]).describe('More variables that the agent gets.'),
      read: texts.default([]).describe('More paths that the agent may read.'),
      write: texts.default([]).describe('More paths that the agent may write.'),
      openNetwork: z.boolean().default(false).describe("Share this machine's network, for a local database."),
    })
    .prefault({}),
  preflight: z
    .strictObject({
      waive: texts.default([]).describe('Items whose failure is only a warning.'),
      probes: z.array(ProbeSetting).default([]).describe('Your own items: `{name, command, fix, required}`.'),
    })
    .prefault({}),

  sprint: z
    .strictObject({
      codebase: text.default('.').describe('The part of the project to improve.'),
      focus: text.optional().describe('What to improve.'),
      roles: texts.min(1).default(['product', 'architect', 'engineer', 'reviewer']).describe('The roles, in order.'),
      roleBudget: count.optional().describe('Role calls per sprint. Default: three per role.'),
      director: z.boolean().default(true).describe('A Director decides after each role.'),
      sprints: z.int().nonnegative().default(1).describe('Sprints per cycle.'),
      blitz: z.int().nonnegative().default(0).describe('Approved proposals to apply after the sprints of a cycle.'),
      cycles: count.default(1).describe('Rounds of sprints plus blitz.'),
      fromBacklog: z.boolean().default(false).describe("Take each sprint's focus from the topics."),
      retrospective: z
        .boolean()
        .default(true)
        .describe('After each sprint, the Director proposes changes to the guidance.'),
    })
    .prefault({}),
  proposals: z.boolean().default(true).describe('Queue the improvements that agents propose.'),

  notify: z
    .strictObject({
      desktop: z.boolean().default(true).describe('Desktop notifications.'),
      webhook: z
        .url({ protocol: /^https?$/ })
        .optional()
        .describe('A Slack, Discord or ntfy URL, or any that takes JSON.'),
    })
    .prefault({}),
  keepLogs: count.default(50).describe('Readable iteration logs to keep per project. Transcripts are not affected.'),
  retention: Duration.optional().describe('Delete the transcripts of loops that ended this long ago. Default: never.'),
  allowedHosts: texts.default([]).describe("In `config.yaml` only: more names for the dashboard, such as a tunnel's."),
});
export type Settings = z.infer<typeof Settings>;

/** Any part of the settings, as a file or the flags give it. */
export type SettingsLayer = z.input<typeof Settings>;
