import { z } from 'zod';
import type { LaneActivity, StateEvent, TranscriptPage } from './views.ts';

const position = z.int().nonnegative();

export const ClientMessage = z.discriminatedUnion('type', [
  /** State events after a sequence number, or from now. */
  z.object({ type: z.literal('watch'), after: position.optional() }),
  z.object({ type: z.literal('follow'), iterationId: position, after: position }),
  z.object({ type: z.literal('unfollow'), iterationId: position }),
]);
export type ClientMessage = z.infer<typeof ClientMessage>;

export type ServerMessage =
  /** The first one answers `watch`, even when it is empty. */
  | { type: 'events'; events: StateEvent[]; seq: number }
  /** Passing detail, which has no sequence number: the next one replaces it. */
  | { type: 'lanes'; loopId: string; lanes: LaneActivity[] }
  /** Under a flood `page.start` may jump ahead of the cursor; `readTranscript` has what lies between. */
  | { type: 'transcript'; iterationId: number; page: TranscriptPage };
