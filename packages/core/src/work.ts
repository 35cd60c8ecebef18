import type { CheckResult, JudgmentKind, TaskSpec, Todo, Verification } from '@ralphd/contracts';
import type { Signals } from './signals/index.ts';

/**
 * Everything that a loop does is a task, so that one scheduler serves it all. The kind picks the task's flow.
 * `build` is any task that an agent finishes and ralphd lands: from the list, a proposal, a repair or a note.
 */
export type TaskKind = 'build' | 'outcome' | 'plan' | 'sprint' | 'flag' | 'release' | 'chore';

export interface AgentStep {
  kind: 'agent';
  role: string;
  /** The name of its text in `prompts/`. */
  prompt: string;
  /** Whatever a step that doesn't write leaves in the lane is dropped. */
  writes: boolean;
  /** It counts toward the iteration limit, and a pause or a stop comes before it. */
  counts: boolean;
  /** The loop's work is whole without it, so it is forgone once a budget is spent. */
  optional?: boolean;
  instructions?: string;
  /** Continue the session that asked a question, where the agent can. */
  resumes?: boolean;
}

/** `check` judges the work on top of the branch, as `land` would, and leaves the branch alone. */
export type JudgingStep = { kind: 'check' } | { kind: 'land' };

/** `survey` runs the checks on the branch as it stands; a loop's first is its baseline. */
export type Step = AgentStep | JudgingStep | { kind: 'survey' } | { kind: 'merge' } | { kind: 'release' };

export interface AgentReport extends Omit<Signals, 'proposals'> {
  iterationId: number;
  finalText: string;
  todos: Todo[];
  /** The task's saved work differs from the branch that it started from. */
  changed: boolean;
  /** It differs in notes files alone, which bear out no claim. */
  onlyNotes?: boolean;
  /** Why the session ended early. `blameless` ones cost no attempt. */
  cutShort: { reason: string; blameless: boolean; crashed: boolean } | null;
  denials: string[];
  /** Open tasks in a list that a prompt loop's agent keeps for itself. */
  openListTasks: number;
  planFaults: string[];
}

/** What a step, or a person, has left for the task's flow to decide on. */
export type Outcome =
  | { kind: 'worked'; report: AgentReport }
  | { kind: 'green' }
  | { kind: 'red'; failures: CheckResult[] }
  | { kind: 'landed'; verification: Verification; stillRed: CheckResult[]; flags: string[]; diff: TreePair }
  | { kind: 'guarded'; concerns: string[]; diff: TreePair }
  /** `others` says what the work that landed first was for. Null: the markers of the last conflict are still there. */
  | { kind: 'conflict'; paths: string[]; others: string | null; diff: TreePair }
  | { kind: 'steered' }
  | { kind: 'forgone' }
  | { kind: 'setup-failed'; command: string; excerpt: string }
  | { kind: 'answered'; about: JudgmentKind; question: string; answer: string; diff: TreePair | null };

export interface TreePair {
  from: string;
  to: string;
}

export interface SprintMemory {
  /** The role that ran last. */
  role: string | null;
  calls: number;
  handovers: { role: string; text: string }[];
  changed: boolean;
  red: boolean;
  /** The Reviewer's word on the work as it now stands. */
  review: 'none' | 'approved' | 'rejected';
  /** What went wrong, for the retrospective. */
  trouble: string[];
  /** The Director's last output was invalid, and it was asked to repair it. */
  repairing: boolean;
  /** Set once the sprint is over and only its retrospective is left. */
  ending: { status: 'done' | 'failed'; reason: string } | null;
}

/** What a task carries from one step to the next. Every text in it is bounded. */
export interface TaskMemory {
  /** Why the last iteration's work didn't land. */
  feedback?: string;
  /** How the last iteration said it went. */
  note?: string;
  todos?: Todo[];
  answer?: { question: string; answer: string };
  claimed?: boolean;
  nearMiss?: boolean;
  /** The step to go back to after a judgment or a resolver. */
  judging?: JudgingStep;
  conflicts?: number;
  /** A person approved the guarded changes in this tree. */
  approvedTree?: string;
  denied?: boolean;
  /** A prompt loop's saved work is more than notes; and whether any such work has landed. */
  hasBuilt?: boolean;
  hasLandedWork?: boolean;
  /** The landings that a flag is about, newest first: a try at restoring the tests may be flagged in its turn. */
  flagged?: TreePair[];
  sprint?: SprintMemory;
}

export interface TaskState {
  id: string;
  kind: TaskKind;
  spec: TaskSpec;
  attempts: number;
  /** The step that it runs next, or that gave `outcome`. */
  step: Step;
  outcome: Outcome;
  memory: TaskMemory;
}
