import type { AgentChoice, AgentName, Check, CheckResult, Tokens } from '@ralphd/contracts';
import type { Outcome } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';

// The shapes of the JSON columns that only the daemon knows.

/** A task's unlanded work: `saved` is a commit on top of `base`, kept under a ref. */
export interface SavedWork {
  base: Revision;
  saved: Revision;
  /** Files that held conflict markers when the work was last moved onto the branch. */
  conflicts: string[];
  formatted: boolean;
}

/** Written before the branch moves, so that a crash in between still lands the task exactly once. */
export interface Landing {
  revision: Revision;
  checks: Check[];
  results: CheckResult[];
  outcome: Extract<Outcome, { kind: 'landed' }>;
}

/** The agent session that a task's last question came from. */
export interface Session {
  agent: AgentName;
  role: string;
  id: string;
  totals: { tokens: Tokens; costUsd: number | null };
}

/** The names of the variables that a loop's agents got, and who paid. No value is ever stored. */
export type Expectations = Partial<Record<AgentName, { variables: string[]; payer: string }>>;

/** `standing` is what `.agent/STEERING.md` held at the start; `seen` is what it held last. */
export interface Steering {
  standing: string;
  seen: string;
}

/** What an agent asked for by editing `.ralph/.env`. It lasts until the user's own settings say something new. */
export interface OwnChoice {
  choice: AgentChoice;
  over: AgentChoice;
}

export type WarningSource = 'settings' | 'tasks' | 'merge' | 'access';

/** Who brought a task in. Only `list` tasks follow the user's file, and `agent` ones are added to it. */
export type TaskOrigin = 'list' | 'agent' | 'ralphd';
