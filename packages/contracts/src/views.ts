import { z } from 'zod';
import { Activity, AgentName, Todo, Tokens, TranscriptEntry } from './agent.ts';
import { CheckResult, FileChange, Verification } from './check.ts';
import { TaskSpec } from './task.ts';

// Times are milliseconds since the epoch. A null cost is unknown, not zero.

export const Project = z.object({ id: z.string(), name: z.string(), path: z.string(), createdAt: z.number() });
export type Project = z.infer<typeof Project>;

export const StrategyName = z.enum(['prompt', 'tasks', 'sprint']);
export type StrategyName = z.infer<typeof StrategyName>;

/** `waiting`: only a person can move it on. `held`: it goes on by itself later. `incomplete`: ended with work left. */
export const LoopState = z.enum([
  'running',
  'waiting',
  'held',
  'paused',
  'stopping',
  'complete',
  'incomplete',
  'stopped',
]);
export type LoopState = z.infer<typeof LoopState>;

/** `blocked`: open, but a dependency hasn't landed. `waiting`: for a judgment. `failed`: parked after its attempts. */
export const TaskStatus = z.enum(['open', 'blocked', 'running', 'waiting', 'done', 'failed', 'skipped']);
export type TaskStatus = z.infer<typeof TaskStatus>;

export const Limits = z.object({
  maxIterations: z.number(),
  attempts: z.number(),
  parallel: z.number(),
  timeoutMs: z.number(),
  idleTimeoutMs: z.number(),
  maxBudgetUsd: z.number().nullable(),
  maxTokens: z.number().nullable(),
  maxTimeMs: z.number().nullable(),
});
export type Limits = z.infer<typeof Limits>;

/** What one lane is doing now. */
export const LaneActivity = z.object({
  lane: z.number(),
  iterationId: z.number().nullable(),
  taskId: z.string().nullable(),
  title: z.string(),
  role: z.string().nullable(),
  activity: Activity,
  /** The latest command, path or line of text. */
  preview: z.string(),
  startedAt: z.number(),
  lastOutputAt: z.number(),
});
export type LaneActivity = z.infer<typeof LaneActivity>;

export const Loop = z.object({
  id: z.string(),
  project: Project,
  name: z.string(),
  branch: z.string(),
  strategy: StrategyName,
  /** The outcome, the focus, or the file that it works from. */
  goal: z.string(),
  demo: z.boolean(),
  state: LoopState,
  /** Why it waits or how it ended. Empty while it simply runs. */
  reason: z.string(),
  /** When a held loop goes on. */
  resumesAt: z.number().nullable(),
  /** What `run` exits with: once it has ended, or with `--no-wait` once only a person can move it on. */
  exitCode: z.number().nullable(),
  agent: AgentName,
  sandbox: z.string(),
  limits: Limits,
  tasks: z.record(TaskStatus, z.number()),
  iterations: z.number(),
  landings: z.number(),
  /** Of the branch's head. Null before anything is known. */
  verification: Verification.nullable(),
  /** The branch has landings that the user's branch lacks. */
  unmerged: z.boolean(),
  openJudgments: z.number(),
  costUsd: z.number().nullable(),
  costEstimated: z.boolean(),
  tokens: z.number(),
  lanes: z.array(LaneActivity),
  createdAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Loop = z.infer<typeof Loop>;

const TimeByActivity = z.partialRecord(Activity, z.number());

export const Note = z.object({
  id: z.number(),
  text: z.string(),
  source: z.enum(['person', 'file']),
  createdAt: z.number(),
  /** The iteration that saw it. */
  deliveredTo: z.object({ id: z.number(), number: z.number() }).nullable(),
});
export type Note = z.infer<typeof Note>;

export const LoopDetail = Loop.extend({
  /** The latest result of each check on the branch. Empty until the baseline is known. */
  checks: z.array(CheckResult),
  todos: z.array(Todo),
  notes: z.array(Note),
  /** A bad edit to the settings or the task list, or a merge that wasn't safe. */
  warnings: z.array(z.string()),
  /** Tasks that didn't land, and why: the first 50. */
  unfinished: z.array(z.object({ id: z.string(), title: z.string(), status: TaskStatus, reason: z.string() })),
  timeByActivity: TimeByActivity,
  averageIterationMs: z.number().nullable(),
  /** The last iteration's length, less that of the one before. */
  lastChangeMs: z.number().nullable(),
  remainingMs: z.number().nullable(),
  taskFile: z.string().nullable(),
  hasPlan: z.boolean(),
  pullRequest: z.string().nullable(),
});
export type LoopDetail = z.infer<typeof LoopDetail>;

export const Task = z.object({
  id: z.string(),
  title: z.string(),
  status: TaskStatus,
  priority: z.number(),
  dependsOn: z.array(z.string()),
  attempts: z.number(),
  /** Why it failed, waits or was skipped. */
  reason: z.string(),
  verification: Verification.nullable(),
});
export type Task = z.infer<typeof Task>;

export const TaskDetail = Task.extend({ spec: TaskSpec, commit: z.string().nullable() });
export type TaskDetail = z.infer<typeof TaskDetail>;

/** `kept`: its work is saved for the next iteration. `reported`: a read-only role gave its answer. */
export const IterationResult = z.enum([
  'running',
  'checking',
  'landed',
  'kept',
  'red',
  'no-change',
  'reported',
  'asked',
  'held',
  'timed-out',
  'crashed',
  'interrupted',
]);
export type IterationResult = z.infer<typeof IterationResult>;

export const Iteration = z.object({
  id: z.number(),
  loopId: z.string(),
  loopName: z.string(),
  number: z.number(),
  lane: z.number(),
  role: z.string(),
  taskId: z.string().nullable(),
  title: z.string(),
  agent: AgentName,
  model: z.string().nullable(),
  result: IterationResult,
  /** How the agent said it went, shortened; or the Director's decision; or the failure. */
  summary: z.string(),
  commit: z.string().nullable(),
  verification: Verification.nullable(),
  costUsd: z.number().nullable(),
  costEstimated: z.boolean(),
  tokens: Tokens,
  startedAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Iteration = z.infer<typeof Iteration>;

export const Screenshot = z.object({
  id: z.number(),
  iterationId: z.number().nullable(),
  /** Null for the baseline's, which show the app before the loop. */
  taskId: z.string().nullable(),
  title: z.string(),
  /** The page's path, or the name of the agent's file. */
  label: z.string(),
  source: z.enum(['ralphd', 'agent']),
  /** The same page before this task. */
  beforeId: z.number().nullable(),
  createdAt: z.number(),
});
export type Screenshot = z.infer<typeof Screenshot>;

export const Verdict = z.object({
  approved: z.boolean(),
  criteria: z.array(z.object({ criterion: z.string(), met: z.boolean(), reason: z.string() })),
  reason: z.string(),
});
export type Verdict = z.infer<typeof Verdict>;

export const IterationDetail = Iteration.extend({
  prompt: z.string(),
  checks: z.array(CheckResult),
  todos: z.array(Todo),
  timeByActivity: TimeByActivity,
  screenshots: z.array(Screenshot),
  verdict: Verdict.nullable(),
  stderr: z.string(),
  /** The readable log's path, until it rotates away. */
  logFile: z.string().nullable(),
});
export type IterationDetail = z.infer<typeof IterationDetail>;

export const Diff = z.object({ files: z.array(FileChange), patch: z.string(), truncated: z.boolean() });
export type Diff = z.infer<typeof Diff>;

/** The entries between two cursors. Ask for what is `before: start` or `after: end` to read on. */
export const TranscriptPage = z.object({
  /** `at` is the cursor of the entry's line; one line can give several entries. */
  entries: z.array(z.object({ at: z.number(), entry: TranscriptEntry })),
  start: z.number(),
  end: z.number(),
  /** The iteration's agent has ended and nothing follows `end`. */
  finished: z.boolean(),
});
export type TranscriptPage = z.infer<typeof TranscriptPage>;

/** Every change of state. A client resumes after the last `seq` that it saw. */
export const StateEvent = z.object({
  seq: z.number(),
  at: z.number(),
  loopId: z.string().nullable(),
  iterationId: z.number().nullable(),
  topic: z.enum([
    'loop',
    'task',
    'iteration',
    'check',
    'landing',
    'judgment',
    'note',
    'hold',
    'host',
    'proposal',
    'project',
  ]),
  /** `attention`: a person is needed, the loop is held, or it has ended. These are notified. */
  level: z.enum(['quiet', 'info', 'good', 'bad', 'attention']),
  text: z.string(),
});
export type StateEvent = z.infer<typeof StateEvent>;
