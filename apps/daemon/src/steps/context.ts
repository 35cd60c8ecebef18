import type { LaneActivity } from '@ralphd/contracts';
import type { StepControl } from '../engine/start.ts';
import type { Store, TaskRow } from '../store/index.ts';
import type { LoopLane } from '../workplace/loop-lane.ts';
import type { Workplace } from '../workplace/workplace.ts';

/** Enough to run commands in a lane. */
export interface LaneContext {
  workplace: Workplace;
  lane: LoopLane;
  signal: AbortSignal;
  /** Says what the lane is doing now. */
  show(activity: Partial<LaneActivity>): void;
}

export interface StepContext extends LaneContext, StepControl {
  store: Store;
  /** As it was when the step began. */
  task: TaskRow;
}

/** The task's id as people and agents know it. Null for a task that is only the engine's. */
export function shownId(task: Pick<TaskRow, 'id' | 'shown'>): string | null {
  return task.shown ? task.id : null;
}
