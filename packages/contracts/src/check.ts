import { z } from 'zod';

export const Check = z.object({
  name: z.string(),
  /** A shell command, run in the project's folder in the lane. */
  command: z.string(),
  /** A formatter runs first, and its edits are kept in the files that the iteration changed. */
  formats: z.boolean(),
});
export type Check = z.infer<typeof Check>;

export const CheckResult = z.object({
  name: z.string(),
  command: z.string(),
  status: z.enum(['passed', 'failed', 'could-not-run', 'absent']),
  /** It failed, then passed on the same tree. */
  flaky: z.boolean(),
  /** The same tree passed before, so it didn't run again. */
  cached: z.boolean(),
  /** It was red before the loop began and has no new failure, so it doesn't block. */
  tolerated: z.boolean(),
  durationMs: z.number(),
  /** The lines that matter from a failure. */
  excerpt: z.string(),
  failingTests: z.array(z.string()),
  /** Names the whole output, for `readCheckLog`. */
  logId: z.string().nullable(),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** `unverified`: landed under a check that was already red. `unchecked`: there was no check. */
export const Verification = z.enum(['verified', 'unverified', 'unchecked']);
export type Verification = z.infer<typeof Verification>;

export const FileChange = z.object({
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted']),
});
export type FileChange = z.infer<typeof FileChange>;

/** Reads a file of one version of the project, by its path from the project's folder. Null where there is none. */
export type ReadProjectFile = (path: string) => Promise<string | null>;
