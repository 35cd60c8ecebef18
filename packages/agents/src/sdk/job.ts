import { z } from 'zod';

/** What the SDK runner is asked to do. It travels as a file. */
export const SdkJob = z.object({
  agent: z.enum(['claude', 'codex']),
  /** The SDK's entry file. */
  entry: z.string(),
  /** The installed CLI, as a name on PATH or a path. */
  command: z.string(),
  model: z.string().nullable(),
  readOnly: z.boolean(),
  laneProtected: z.boolean().optional(),
  resume: z.string().optional(),
  budgetUsd: z.number().optional(),
  /** For Claude Code, more arguments. For Codex, config overrides as `key=value`. */
  args: z.array(z.string()),
});
export type SdkJob = z.infer<typeof SdkJob>;
