import { and, desc, eq, gt, gte, isNotNull, lt, ne, or, type SQL, sql } from 'drizzle-orm';
import { contains, found, matches, param } from './conditions.ts';
import type { Database } from './database.ts';
import { iterations, loops, screenshots } from './schema.ts';
import { updater } from './updater.ts';

export type IterationRow = typeof iterations.$inferSelect;
export type NamedIteration = IterationRow & { loopName: string };
export type ScreenshotRow = typeof screenshots.$inferSelect;

interface IterationFilter {
  projectId?: string;
  loopId?: string;
  taskId?: string;
  number?: number;
  search?: string;
  before?: number;
  limit?: number;
}

export function iterationStore(db: Database) {
  const byId = db
    .select()
    .from(iterations)
    .where(eq(iterations.id, param('id')))
    .prepare();
  const update = updater(db, iterations, eq(iterations.id, param('id')));
  const named = (condition: SQL | undefined, limit: number, order: SQL = desc(iterations.id)): NamedIteration[] =>
    db
      .select({ iteration: iterations, loopName: loops.name })
      .from(iterations)
      .innerJoin(loops, eq(loops.id, iterations.loopId))
      .where(condition)
      .orderBy(order)
      .limit(limit)
      .all()
      .map(({ iteration, loopName }) => ({ ...iteration, loopName }));

  /** The full-text index holds every run of three characters, and gives its matches newest first. */
  const searching = (text: string, others: SQL | undefined, limit: number): SQL | undefined => {
    if ([...text].length < 3)
      return and(others, or(contains(iterations.title, text), contains(iterations.summary, text)));
    return sql`${iterations.id} in (select s.rowid from iteration_search s cross join iterations on iterations.id = s.rowid
      where iteration_search match ${`"${text.replaceAll('"', '""')}"`} and ${others ?? sql`1`} order by s.rowid desc limit ${limit})`;
  };

  return {
    get: (id: number): IterationRow =>
      found(byId.get({ id }), `iteration ${id}`, 'Run `ralphd loop show` to see them.'),
    list({ projectId, loopId, taskId, number, search, before, limit = 100 }: IterationFilter): NamedIteration[] {
      const condition = and(
        loopId === undefined ? matches(iterations.projectId, projectId) : eq(iterations.loopId, loopId),
        matches(iterations.taskId, taskId),
        matches(iterations.number, number),
        before === undefined ? undefined : lt(iterations.id, before),
      );
      return named(search ? searching(search, condition, limit) : condition, limit);
    },
    /** The next ones of a project, oldest first. */
    after: (projectId: string, id: number, limit: number): NamedIteration[] =>
      named(and(eq(iterations.projectId, projectId), gt(iterations.id, id)), limit, sql`${iterations.id}`),
    landedSince: (projectId: string, since: number, limit: number): NamedIteration[] =>
      named(
        and(eq(iterations.projectId, projectId), eq(iterations.result, 'landed'), gte(iterations.startedAt, since)),
        limit,
        desc(iterations.startedAt),
      ),
    landingsOf: (loopId: string): IterationRow[] =>
      db
        .select()
        .from(iterations)
        .where(and(eq(iterations.loopId, loopId), isNotNull(iterations.commit)))
        .orderBy(iterations.id)
        .all(),
    /** Their agents were running when the daemon died, or their work could not be saved. */
    unfinished: (projectId: string, loopId: string): IterationRow[] =>
      db
        .select()
        .from(iterations)
        .where(
          and(
            eq(iterations.projectId, projectId),
            eq(iterations.result, 'running'),
            sql`+${iterations.loopId} = ${loopId}`,
          ),
        )
        .all(),
    nextToCompress: (after: number): IterationRow | undefined =>
      db
        .select()
        .from(iterations)
        .where(and(sql`${iterations.transcript} = 'plain'`, gt(iterations.id, after), ne(iterations.result, 'running')))
        .orderBy(iterations.id)
        .get(),
    add: (row: typeof iterations.$inferInsert): number =>
      Number(db.insert(iterations).values(row).run().lastInsertRowid),
    update(id: number, fields: Partial<IterationRow>): void {
      update({ id }, fields);
    },
    /** False if they were gone already. */
    forgetTranscripts: (loopId: string): boolean =>
      db
        .update(iterations)
        .set({ transcript: 'deleted' })
        .where(and(eq(iterations.loopId, loopId), ne(iterations.transcript, 'deleted')))
        .run().changes > 0,
  };
}

export function screenshotStore(db: Database) {
  return {
    get: (id: number): ScreenshotRow =>
      found(db.select().from(screenshots).where(eq(screenshots.id, id)).get(), `screenshot ${id}`, ''),
    ofLoop: (loopId: string): ScreenshotRow[] =>
      db.select().from(screenshots).where(eq(screenshots.loopId, loopId)).orderBy(screenshots.id).all(),
    ofIteration: (id: number): ScreenshotRow[] =>
      db.select().from(screenshots).where(eq(screenshots.iterationId, id)).all(),
    add(row: Omit<ScreenshotRow, 'id' | 'beforeId' | 'createdAt'>): void {
      const before = db
        .select({ id: screenshots.id })
        .from(screenshots)
        .where(
          and(
            eq(screenshots.loopId, row.loopId),
            eq(screenshots.label, row.label),
            sql`${screenshots.taskId} is not ${row.taskId}`,
          ),
        )
        .orderBy(desc(screenshots.id))
        .get();
      const beforeId = row.taskId === null ? null : (before?.id ?? null);
      db.insert(screenshots)
        .values({ ...row, beforeId, createdAt: Date.now() })
        .run();
    },
  };
}
