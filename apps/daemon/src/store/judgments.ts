import type { JudgmentKind } from '@ralphd/contracts';
import { directions } from '@ralphd/core';
import { and, desc, eq, gte, inArray, isNotNull, isNull, notInArray, or } from 'drizzle-orm';
import { found, matches, param } from './conditions.ts';
import type { Database } from './database.ts';
import { iterations, judgments, notes } from './schema.ts';

export type JudgmentRow = typeof judgments.$inferSelect;
export type NoteRow = typeof notes.$inferSelect;

export function judgmentStore(db: Database) {
  const open = db
    .select()
    .from(judgments)
    .where(and(eq(judgments.loopId, param('loopId')), isNull(judgments.answeredAt)))
    .prepare();
  const decided = db
    .select({ question: judgments.question, answer: judgments.answer })
    .from(judgments)
    .where(
      and(
        eq(judgments.projectId, param('projectId')),
        isNotNull(judgments.answeredAt),
        inArray(judgments.kind, ['question', 'director'] satisfies JudgmentKind[]),
        or(eq(judgments.kind, 'question'), notInArray(judgments.answer, Object.values(directions))),
      ),
    )
    .orderBy(desc(judgments.answeredAt))
    .limit(200)
    .prepare();

  return {
    get: (id: number): JudgmentRow =>
      found(
        db.select().from(judgments).where(eq(judgments.id, id)).get(),
        `judgment ${id}`,
        'Run `ralphd judgment list` to see the open ones.',
      ),
    open: (loopId: string): JudgmentRow[] => open.all({ loopId }),
    list: ({ projectId, loopId, all }: { projectId?: string; loopId?: string; all?: boolean }): JudgmentRow[] =>
      db
        .select()
        .from(judgments)
        .where(
          and(
            matches(judgments.projectId, projectId),
            matches(judgments.loopId, loopId),
            all ? undefined : isNull(judgments.answeredAt),
          ),
        )
        .orderBy(judgments.id)
        .all(),
    openSince: (projectId: string, since: number): JudgmentRow[] =>
      db
        .select()
        .from(judgments)
        .where(
          and(eq(judgments.projectId, projectId), or(isNull(judgments.answeredAt), gte(judgments.answeredAt, since))),
        )
        .all(),
    /** The project's latest decisions, so that nobody is asked twice. */
    decided: (projectId: string): { question: string; answer: string }[] =>
      decided.all({ projectId }).map(({ question, answer }) => ({ question, answer: answer ?? '' })),
    add: (row: typeof judgments.$inferInsert): JudgmentRow => db.insert(judgments).values(row).returning().get(),
    answer(id: number, answer: string): void {
      db.update(judgments).set({ answer, answeredAt: Date.now() }).where(eq(judgments.id, id)).run();
    },
    /** For a task that no longer needs its question answered. */
    withdraw(loopId: string, taskId: string): void {
      db.delete(judgments)
        .where(and(eq(judgments.loopId, loopId), eq(judgments.taskId, taskId), isNull(judgments.answeredAt)))
        .run();
    },
  };
}

export function noteStore(db: Database) {
  const undelivered = db
    .select()
    .from(notes)
    .where(and(eq(notes.loopId, param('loopId')), isNull(notes.deliveredTo)))
    .orderBy(notes.id)
    .prepare();

  return {
    undelivered: (loopId: string): NoteRow[] => undelivered.all({ loopId }),
    list: (loopId: string): { note: NoteRow; number: number | null }[] =>
      db
        .select({ note: notes, number: iterations.number })
        .from(notes)
        .leftJoin(iterations, eq(iterations.id, notes.deliveredTo))
        .where(eq(notes.loopId, loopId))
        .orderBy(notes.id)
        .all(),
    add: (loopId: string, text: string, source: NoteRow['source']): NoteRow =>
      db.insert(notes).values({ loopId, text, source, createdAt: Date.now() }).returning().get(),
    deliver(ids: number[], iterationId: number): void {
      if (ids.length > 0) db.update(notes).set({ deliveredTo: iterationId }).where(inArray(notes.id, ids)).run();
    },
    /** An iteration that was cut off may never have acted on its notes. */
    takeBack(loopId: string, iterationId: number): void {
      db.update(notes)
        .set({ deliveredTo: null })
        .where(and(eq(notes.loopId, loopId), eq(notes.deliveredTo, iterationId)))
        .run();
    },
  };
}
