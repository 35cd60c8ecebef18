import type { StateEvent } from '@ralphd/contracts';
import { and, desc, eq, gt, max } from 'drizzle-orm';
import { matches, param } from './conditions.ts';
import type { Database } from './database.ts';
import { events } from './schema.ts';

export type EventDraft = Pick<StateEvent, 'topic' | 'level' | 'text'> & { iterationId?: number | null };

export function eventStore(db: Database, onAdded: (event: StateEvent) => void) {
  const insert = db
    .insert(events)
    .values({
      at: param('at'),
      loopId: param('loopId'),
      iterationId: param('iterationId'),
      topic: param('topic'),
      level: param('level'),
      text: param('text'),
    })
    .prepare();

  return {
    add(loopId: string | null, draft: EventDraft): void {
      const event = { ...draft, at: Date.now(), loopId, iterationId: draft.iterationId ?? null };
      onAdded({ seq: Number(insert.run(event).lastInsertRowid), ...event });
    },
    after: (seq: number, limit: number, loopId?: string): StateEvent[] =>
      db
        .select()
        .from(events)
        .where(and(gt(events.seq, seq), matches(events.loopId, loopId)))
        .orderBy(events.seq)
        .limit(limit)
        .all(),
    latest: (loopId: string, limit: number): StateEvent[] =>
      db.select().from(events).where(eq(events.loopId, loopId)).orderBy(desc(events.seq)).limit(limit).all().reverse(),
    lastSeq: (): number =>
      db
        .select({ seq: max(events.seq) })
        .from(events)
        .get()?.seq ?? 0,
  };
}
