import type { AgentFailure, AgentName } from '@ralphd/contracts';
import type { Choice, Outcome, Step } from '@ralphd/core';

/** A step that the tick has given a lane. */
export interface Start {
  loopId: string;
  taskId: string;
  step: Step;
  lane: number;
  /** For an agent step: who does it, and on whose account. */
  agent: { choice: Choice; account: string } | null;
  /** The loop's failures in a row when it started. Lanes that fail together count as one failure. */
  failuresBefore: number;
}

/** A step that came to nothing. It runs again later, and costs its task no attempt and its loop no iteration. */
export type Setback =
  | { kind: 'interrupted' }
  | { kind: 'refused'; agent: AgentName; account: string; failure: AgentFailure; fix: string }
  | { kind: 'environment-changed'; agent: AgentName; message: string }
  /** `fatal`: the agent or the sandbox can't start, which no waiting mends. */
  | { kind: 'fault'; message: string; fatal: boolean };

export type StepResult = Outcome | Setback;

/** What a running step may ask of the engine. */
export interface StepControl {
  signal: AbortSignal;
  /** Makes a change in the store, and ticks the loop in the same transaction. */
  apply(change: () => void): void;
  /** The agent is being served, so a hold that this step was probing is over. */
  liftHold(): void;
}

export function keyOf({ loopId, taskId }: Pick<Start, 'loopId' | 'taskId'>): string {
  return `${loopId}/${taskId}`;
}
