import { z } from 'zod';
import { AgentName } from './agent.ts';
import { Check } from './check.ts';
import { maxTextLength } from './input-limits.ts';
import type { SettingsLayer } from './settings.ts';
import { Limits, Project, StrategyName, Task } from './views.ts';

export const Text = z.string().trim().min(1).max(maxTextLength);

/** Checked against `Settings` once all layers are known, so that an error can suggest the nearest name. */
export const Flags = z.record(z.string(), z.unknown()) as z.ZodType<SettingsLayer, SettingsLayer>;

/** The caller's variables. They stay in the daemon's memory. Without them, the login shell's are used. */
export const CallerEnvironment = z.record(z.string(), z.string()).optional();

export const LoopRequest = z.strictObject({
  /** An absolute path to the project, or to a folder inside it. */
  path: z.string().min(1),
  /** Left out: `prompt` with an outcome or a prompt file, else `tasks` if a list is found, else `prompt`. */
  strategy: StrategyName.optional(),
  outcome: Text.optional(),
  /** A task loop that begins by planning these. */
  requirements: Text.optional(),
  /** `tasks` and `promptFile` are absolute here, or relative to `path`. */
  flags: Flags.optional(),
  env: CallerEnvironment,
});
export type LoopRequest = z.infer<typeof LoopRequest>;

/** What a request would start. */
export const LoopPreview = z.object({
  project: Project,
  /** Null when there is no outcome, prompt file or task list to work from. */
  strategy: StrategyName.nullable(),
  taskFile: z.string().nullable(),
  promptFile: z.string().nullable(),
  /** The first 200. */
  tasks: z.array(Task),
  taskCount: z.number(),
  openTaskCount: z.number(),
  checks: z.array(Check),
  setup: z.string().nullable(),
  dev: z.string().nullable(),
  agent: AgentName,
  sandbox: z.string(),
  limits: Limits,
});
export type LoopPreview = z.infer<typeof LoopPreview>;

export const ProjectSettings = z.object({
  /** `source` is `default` or a file's name. */
  values: z.array(z.object({ key: z.string(), value: z.unknown(), source: z.string(), description: z.string() })),
  /** The text of `ralphd.yaml`. */
  file: z.string().nullable(),
  problem: z.string().nullable(),
  approved: z.array(z.object({ key: z.string(), title: z.string(), reach: z.string() })),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;
