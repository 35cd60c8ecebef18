import type { Judgment, LaneActivity, Loop } from '@ralphd/contracts';
import { print } from '../terminal/output.ts';

/** Where a followed loop is shown. All that it is given must be printable. */
export interface LoopView {
  /** Adds lines that stay. */
  print(lines: string[]): void;
  /** A null loop means that the daemon is lost. */
  update?(loop: Loop | null, judgments: Judgment[]): void;
  updateLanes?(lanes: LaneActivity[]): void;
  close?(): void;
}

export const plainView: LoopView = { print: (lines) => print(lines) };

export const silentView: LoopView = { print: () => {} };
