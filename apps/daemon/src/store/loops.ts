import type { CheckResult, Plan } from '@ralphd/contracts';
import { and, desc, eq, isNull, lt, or } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { contains, found, matches, param } from './conditions.ts';
import type { Database } from './database.ts';
import { checkPasses, loops, plans } from './schema.ts';
import { updater } from './updater.ts';

export type LoopRow = typeof loops.$inferSelect;

interface LoopFilter {
  projectId?: string;
  search?: string;
  live?: boolean;
  before?: number;
  limit?: number;
}

export function loopStore(db: Database) {
  const byId = db
    .select()
    .from(loops)
    .where(eq(loops.id, param('id')))
    .prepare();
  const update = updater(db, loops, eq(loops.id, param('id')));
  // Every part of a step asks for its loop. This process is the only writer, so a row holds until it is written.
  const recent = new LRUCache<string, LoopRow>({ max: 200 });
  const find = (id: string): LoopRow | undefined => {
    const row = recent.get(id) ?? byId.get({ id });
    recent.set(id, row);
    return row;
  };
  const passOf = db
    .select({ result: checkPasses.result })
    .from(checkPasses)
    .where(
      and(
        eq(checkPasses.loopId, param('loopId')),
        eq(checkPasses.tree, param('tree')),
        eq(checkPasses.command, param('command')),
      ),
    )
    .prepare();
  const byName = (name: string): LoopRow | undefined =>
    db
      .select()
      .from(loops)
      .where(or(eq(loops.name, name), eq(loops.branch, name)))
      .orderBy(desc(loops.createdAt))
      .get();

  return {
    /** By its id, or the newest with that name or branch. */
    get: (id: string): LoopRow => found(find(id) ?? byName(id), `loop "${id}"`, 'Run `ralphd loop list` to see them.'),
    /** After a rollback, what was read inside the transaction is no longer true. */
    forgetReads: (): void => recent.clear(),
    live: (): LoopRow[] => db.select().from(loops).where(isNull(loops.endedAt)).all(),
    endedBefore: (time: number): LoopRow[] => db.select().from(loops).where(lt(loops.endedAt, time)).all(),
    list: ({ projectId, search, live, before, limit = 100 }: LoopFilter): LoopRow[] =>
      db
        .select()
        .from(loops)
        .where(
          and(
            matches(loops.projectId, projectId),
            live ? isNull(loops.endedAt) : undefined,
            before === undefined ? undefined : lt(loops.createdAt, before),
            search ? or(contains(loops.name, search), contains(loops.goal, search)) : undefined,
          ),
        )
        .orderBy(desc(loops.createdAt))
        .limit(limit)
        .all(),
    add: (row: typeof loops.$inferInsert): LoopRow => db.insert(loops).values(row).returning().get(),
    update(id: string, fields: Partial<LoopRow>): void {
      update({ id }, fields);
      recent.delete(id);
    },
    remove(id: string): void {
      db.delete(loops).where(eq(loops.id, id)).run();
      recent.delete(id);
    },

    plan: (loopId: string): Plan | null => db.select().from(plans).where(eq(plans.loopId, loopId)).get()?.plan ?? null,
    savePlan(loopId: string, plan: Plan): void {
      db.insert(plans).values({ loopId, plan }).onConflictDoUpdate({ target: plans.loopId, set: { plan } }).run();
    },

    pass: (loopId: string, tree: string, command: string): CheckResult | null =>
      passOf.get({ loopId, tree, command })?.result ?? null,
    savePass(loopId: string, tree: string, result: CheckResult): void {
      db.insert(checkPasses).values({ loopId, tree, command: result.command, result }).onConflictDoNothing().run();
    },
  };
}
