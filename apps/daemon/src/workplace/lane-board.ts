import type { LaneActivity } from '@ralphd/contracts';
import type { Bus } from '../bus.ts';

/** What each lane is doing at this moment. It is passing detail, so it lives in memory alone. */
export class LaneBoard {
  private readonly loops = new Map<string, Map<number, LaneActivity>>();

  constructor(private readonly bus: Bus) {}

  of(loopId: string): LaneActivity[] {
    return [...(this.loops.get(loopId)?.values() ?? [])].sort((a, b) => (a.lane || Infinity) - (b.lane || Infinity));
  }

  open(loopId: string, activity: LaneActivity): void {
    const lanes = this.loops.get(loopId) ?? new Map<number, LaneActivity>();
    this.loops.set(loopId, lanes.set(activity.lane, activity));
  }

  update(loopId: string, lane: number, fields: Partial<LaneActivity>): void {
    const activity = this.loops.get(loopId)?.get(lane);
    if (!activity) return;
    Object.assign(activity, { lastOutputAt: Date.now() }, fields);
    this.bus.emit('lanes', loopId);
  }

  close(loopId: string, lane: number): void {
    const lanes = this.loops.get(loopId);
    lanes?.delete(lane);
    if (lanes?.size === 0) this.loops.delete(loopId);
    this.bus.emit('lanes', loopId);
  }
}
