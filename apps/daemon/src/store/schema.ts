import type {
  Activity,
  AgentName,
  CheckResult,
  Hold,
  IterationResult,
  JudgmentKind,
  LoopState,
  Plan,
  Proposal,
  ProposalStatus,
  Screenshot,
  Settings,
  SettingsLayer,
  StateEvent,
  StrategyName,
  TaskSpec,
  TaskStatus,
  Todo,
  Tokens,
  Topic,
  Verdict,
  Verification,
} from '@ralphd/contracts';
import type { CheckRecord, Improvement, Intent, Outcome, Step, TaskKind, TaskMemory, TreePair } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core';
import type {
  Expectations,
  Landing,
  OwnChoice,
  SavedWork,
  Session,
  Steering,
  TaskOrigin,
  WarningSource,
} from './records.ts';

const json = <Value>() => text({ mode: 'json' }).$type<Value>();
const word = <Value extends string>() => text().$type<Value>();
const flag = () => integer({ mode: 'boolean' }).notNull().default(false);
const counter = () => integer().notNull().default(0);
const serial = () => integer().primaryKey({ autoIncrement: true });
const ofProject = () =>
  text()
    .notNull()
    .references(() => projects.id);
const ofLoop = () =>
  text()
    .notNull()
    .references(() => loops.id, { onDelete: 'cascade' });

export const projects = sqliteTable('projects', {
  id: text().primaryKey(),
  path: text().notNull().unique(),
  name: text().notNull(),
  createdAt: integer().notNull(),
});

export const grants = sqliteTable(
  'grants',
  { projectId: ofProject(), key: text().notNull(), title: text().notNull(), reach: text().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.key] })],
);

export const loops = sqliteTable(
  'loops',
  {
    id: text().primaryKey(),
    projectId: ofProject(),
    name: text().notNull(),
    branch: text().notNull(),
    strategy: word<StrategyName>().notNull(),
    goal: text().notNull(),
    demo: flag(),
    flags: json<SettingsLayer>().notNull(),
    /** The last good ones. */
    settings: json<Settings>().notNull(),
    agent: word<AgentName>().notNull(),
    ownChoice: json<OwnChoice>(),
    expectations: json<Expectations>().notNull(),
    taskFile: text(),
    promptFile: text(),
    steering: json<Steering>().notNull(),
    warnings: json<Partial<Record<WarningSource, string>>>().notNull(),

    intent: json<Intent>().notNull(),
    state: word<LoopState>().notNull(),
    reason: text().notNull().default(''),
    resumesAt: integer(),
    exitCode: integer(),
    stage: counter(),
    backOff: json<{ until: number; reason: string; failures: number }>(),

    base: json<Revision>().notNull(),
    head: json<Revision>().notNull(),
    verification: word<Verification>(),
    checks: json<CheckRecord[]>().notNull(),
    unmerged: flag(),
    pullRequest: text(),

    iterations: counter(),
    spentIterations: counter(),
    idleIterations: counter(),
    allowance: counter(),
    landings: counter(),
    workedMs: counter(),
    tokens: counter(),
    costUsd: real(),
    costEstimated: flag(),
    timeByActivity: json<Partial<Record<Activity, number>>>().notNull(),
    createdAt: integer().notNull(),
    endedAt: integer(),
  },
  (table) => [
    index('loops_by_project').on(table.projectId, table.createdAt),
    index('loops_by_age').on(table.createdAt),
    index('loops_by_end').on(table.endedAt),
  ],
);

export const tasks = sqliteTable(
  'tasks',
  {
    loopId: ofLoop(),
    id: text().notNull(),
    kind: word<TaskKind>().notNull(),
    origin: word<TaskOrigin>().notNull(),
    /** Chores and the like are the engine's own business: no list or count shows them. */
    shown: flag(),
    title: text().notNull(),
    /** `deciding`: it has an outcome, and its flow has yet to act on it. */
    status: word<Exclude<TaskStatus, 'blocked'> | 'deciding'>().notNull(),
    /** Dependencies that haven't landed. */
    unmet: counter(),
    /** Work in hand goes before new work. */
    urgency: counter(),
    priority: real().notNull(),
    chain: counter(),
    position: integer().notNull(),
    attempts: counter(),
    reason: text().notNull().default(''),
    verification: word<Verification>(),
    dependsOn: json<string[]>().notNull(),
    lane: integer(),
    iterationId: integer(),
    commit: text(),
    proposalId: integer(),
    step: json<Step>().notNull(),
    outcome: json<Outcome>(),
    memory: json<TaskMemory>().notNull(),
    work: json<SavedWork>(),
    landing: json<Landing>(),
    session: json<Session>(),
    spec: json<TaskSpec>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.loopId, table.id] }),
    index('tasks_by_turn').on(
      table.loopId,
      table.status,
      table.unmet,
      sql`${table.urgency} desc`,
      table.priority,
      sql`${table.chain} desc`,
      table.position,
    ),
    index('tasks_by_status').on(table.loopId, table.shown, table.status, table.unmet),
    index('tasks_by_origin').on(table.loopId, table.origin),
    index('tasks_by_position').on(table.loopId, table.position),
  ],
);

export const dependencies = sqliteTable(
  'dependencies',
  { loopId: ofLoop(), taskId: text().notNull(), needs: text().notNull() },
  (table) => [
    primaryKey({ columns: [table.loopId, table.taskId, table.needs] }),
    index('dependencies_by_need').on(table.loopId, table.needs),
  ],
);

export const iterations = sqliteTable(
  'iterations',
  {
    id: serial(),
    loopId: ofLoop(),
    projectId: ofProject(),
    number: integer().notNull(),
    lane: integer().notNull(),
    role: text().notNull(),
    taskId: text().notNull(),
    taskShown: flag(),
    title: text().notNull(),
    agent: word<AgentName>().notNull(),
    model: text(),
    result: word<IterationResult>().notNull(),
    costUsd: real(),
    costEstimated: flag(),
    startedAt: integer().notNull(),
    endedAt: integer(),
    verification: word<Verification>(),
    commit: text(),
    /** The files when it began, and when it ended. */
    startTree: text().notNull(),
    tree: text(),
    /** What the branch was like when it was over, for a rewind. */
    head: json<Revision>().notNull(),
    transcript: word<'plain' | 'compressed' | 'deleted'>().notNull().default('plain'),
    tokens: json<Tokens>().notNull(),
    summary: text().notNull().default(''),
    checks: json<CheckResult[]>().notNull(),
    todos: json<Todo[]>().notNull(),
    timeByActivity: json<Partial<Record<Activity, number>>>().notNull(),
    verdict: json<Verdict>(),
  },
  (table) => [
    uniqueIndex('iterations_by_number').on(table.loopId, table.number),
    index('iterations_by_loop').on(table.loopId),
    index('iterations_by_task').on(table.loopId, table.taskId),
    index('iterations_by_project').on(table.projectId),
    index('iterations_by_result').on(table.projectId, table.result, table.startedAt),
    index('iterations_to_compress').on(table.id).where(sql`${table.transcript} = 'plain'`),
  ],
);

/** Running totals per project and hour, so that a report costs its hours and not its iterations. */
export const tallies = sqliteTable(
  'tallies',
  {
    projectId: ofProject(),
    hour: integer().notNull(),
    /** `iteration`, `landing`, `task`, `first-try`, `cost`, `failure`. */
    measure: text().notNull(),
    /** A failure's cause; else empty. */
    cause: text().notNull(),
    amount: real().notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.hour, table.measure, table.cause] })],
);

export const judgments = sqliteTable(
  'judgments',
  {
    id: serial(),
    loopId: ofLoop(),
    projectId: ofProject(),
    taskId: text().notNull(),
    iterationId: integer(),
    kind: word<JudgmentKind>().notNull(),
    question: text().notNull(),
    context: text().notNull(),
    options: json<string[]>().notNull(),
    recommendation: text(),
    diff: json<TreePair>(),
    answer: text(),
    createdAt: integer().notNull(),
    answeredAt: integer(),
  },
  (table) => [
    index('judgments_by_loop').on(table.loopId, table.answeredAt),
    index('judgments_by_project').on(table.projectId, table.answeredAt),
    index('judgments_by_answer').on(table.answeredAt),
  ],
);

export const notes = sqliteTable(
  'notes',
  {
    id: serial(),
    loopId: ofLoop(),
    text: text().notNull(),
    source: word<'person' | 'file'>().notNull(),
    deliveredTo: integer(),
    createdAt: integer().notNull(),
  },
  (table) => [index('notes_by_loop').on(table.loopId, table.deliveredTo)],
);

export const holds = sqliteTable('holds', {
  id: serial(),
  /** Whose account it is: an agent, one `command` agent, or one loop's environment. */
  account: text().notNull().unique(),
  agent: word<AgentName>().notNull(),
  kind: word<Hold['kind']>().notNull(),
  message: text().notNull(),
  fix: text().notNull(),
  until: integer(),
  failedProbes: counter(),
  /** The step that is trying the account now. */
  probe: text(),
  createdAt: integer().notNull(),
});

export const refusedHosts = sqliteTable(
  'refused_hosts',
  {
    id: serial(),
    projectId: ofProject(),
    loopId: ofLoop(),
    host: text().notNull(),
    open: flag(),
    createdAt: integer().notNull(),
  },
  (table) => [uniqueIndex('refused_hosts_by_host').on(table.projectId, table.host)],
);

export const proposals = sqliteTable(
  'proposals',
  {
    id: serial(),
    projectId: ofProject(),
    loopId: text(),
    target: word<Proposal['target']>().notNull(),
    /** The title without its letter case and punctuation: what makes a repeat. */
    gist: text().notNull(),
    title: text().notNull(),
    category: text().notNull(),
    description: text().notNull(),
    change: json<Improvement['change']>(),
    status: word<ProposalStatus>().notNull(),
    repeats: integer().notNull().default(1),
    createdAt: integer().notNull(),
  },
  (table) => [
    uniqueIndex('proposals_by_gist').on(table.projectId, table.target, table.gist),
    index('proposals_by_status').on(table.status, table.projectId),
  ],
);

export const topics = sqliteTable('topics', {
  id: serial(),
  projectId: ofProject(),
  text: text().notNull(),
  status: word<Topic['status']>().notNull(),
  createdAt: integer().notNull(),
});

export const plans = sqliteTable('plans', { loopId: ofLoop().primaryKey(), plan: json<Plan>().notNull() });

export const screenshots = sqliteTable(
  'screenshots',
  {
    id: serial(),
    loopId: ofLoop(),
    iterationId: integer(),
    taskId: text(),
    title: text().notNull(),
    label: text().notNull(),
    source: word<Screenshot['source']>().notNull(),
    beforeId: integer(),
    /** Its name in the loop's screenshots folder. */
    file: text().notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [
    index('screenshots_by_loop').on(table.loopId, table.label),
    index('screenshots_by_iteration').on(table.iterationId),
  ],
);

export const checkPasses = sqliteTable(
  'check_passes',
  { loopId: ofLoop(), tree: text().notNull(), command: text().notNull(), result: json<CheckResult>().notNull() },
  (table) => [primaryKey({ columns: [table.loopId, table.tree, table.command] })],
);

export const events = sqliteTable(
  'events',
  {
    seq: serial(),
    at: integer().notNull(),
    loopId: text().references(() => loops.id, { onDelete: 'cascade' }),
    iterationId: integer(),
    topic: word<StateEvent['topic']>().notNull(),
    level: word<StateEvent['level']>().notNull(),
    text: text().notNull(),
  },
  (table) => [index('events_by_loop').on(table.loopId)],
);
