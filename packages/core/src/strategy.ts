import type { JudgmentKind, Settings, TaskSpec, Verdict, Verification } from '@ralphd/contracts';
import type { Improvement } from './flows/retrospective.ts';
import type { Intent } from './policy/standing.ts';
import type { Step, TaskKind, TaskMemory, TaskState, TreePair } from './work.ts';

export interface JudgmentDraft {
  kind: JudgmentKind;
  question: string;
  context?: string;
  options?: string[];
  recommendation?: string | null;
  diff?: TreePair;
}

export interface TaskDraft {
  kind: TaskKind;
  spec: TaskSpec;
  step: Step;
  memory?: TaskMemory;
  /** The proposal that is applied once this task has landed. */
  proposalId?: number;
}

export type Action =
  | { type: 'add'; task: TaskDraft }
  | { type: 'queue'; taskId: string; step: Step }
  | { type: 'remember'; taskId: string; memory: TaskMemory }
  | { type: 'spend-attempt'; taskId: string; reason: string }
  | { type: 'ask'; taskId: string; judgment: JudgmentDraft }
  | { type: 'settle'; taskId: string; status: 'done' | 'failed' | 'skipped'; reason: string }
  | { type: 'annotate'; iterationId: number; summary: string; verdict?: Verdict }
  | { type: 'suggest'; improvement: Improvement }
  | { type: 'use-topic'; topicId: number }
  | { type: 'advance'; stage: number }
  | { type: 'end'; state: 'complete' | 'incomplete'; reason: string };

/** What a strategy may know. The functions read the store only when called, so that a tick costs what changed. */
export interface LoopView {
  settings: Settings;
  intent: Intent['kind'];
  head: string;
  /** Of the head. Null until it has been through the checks that are now in force. */
  verification: Verification | null;
  redChecks: { name: string; excerpt: string }[];
  landings: number;
  unmerged: boolean;
  /** How far a strategy with a programme of its own has come. */
  stage: number;
  undecided: TaskState[];
  /** No task is running, ready or waiting for a person. A survey doesn't count. */
  isIdle(): boolean;
  isSurveying(): boolean;
  has(taskId: string): boolean;
  leftOver(): { failed: number; blocked: number };
  undeliveredNoteId(): number | null;
  nextTopic(): { id: number; text: string } | null;
  approvedProposals(limit: number): { id: number; title: string; description: string }[];
}

export interface Strategy {
  /** Pure and idempotent. The engine records the actions and asks again, until there are none. */
  decide(view: LoopView): Action[];
  /** `allowance` is the number of tasks, answers and notes that a person has given the loop. */
  defaultIterations(settings: Settings, allowance: number): number;
  /** Iterations in a row with no real change that count as a stall. */
  stallLimit(settings: Settings): number;
  /** Whether it works through the project's task list, and whether its agent follows a prompt file. */
  reads: 'task-list' | 'prompt-file' | 'nothing';
}

export type Flow = (task: TaskState, view: LoopView) => Action[];
