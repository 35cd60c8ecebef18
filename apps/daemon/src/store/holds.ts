import { and, count, eq } from 'drizzle-orm';
import { found } from './conditions.ts';
import type { Database } from './database.ts';
import { holds, refusedHosts } from './schema.ts';

export type HoldRow = typeof holds.$inferSelect;
export type RefusedHostRow = typeof refusedHosts.$inferSelect;

export function holdStore(db: Database) {
  const all = db.select().from(holds).prepare();

  return {
    list: (): HoldRow[] => all.all(),
    get: (id: number): HoldRow =>
      found(
        all.all().find((hold) => hold.id === id),
        `hold ${id}`,
        'It may have been lifted already.',
      ),
    find: (account: string): HoldRow | undefined => all.all().find((hold) => hold.account === account),
    add(row: typeof holds.$inferInsert): void {
      db.insert(holds).values(row).run();
    },
    update(id: number, fields: Partial<HoldRow>): void {
      db.update(holds).set(fields).where(eq(holds.id, id)).run();
    },
    remove(id: number): void {
      db.delete(holds).where(eq(holds.id, id)).run();
    },
  };
}

/** An agent that tries host after host must not bury the inbox. */
const mostOpenPerProject = 25;

export function refusedHostStore(db: Database) {
  return {
    open: (): RefusedHostRow[] => db.select().from(refusedHosts).where(eq(refusedHosts.open, true)).all(),
    get: (id: number): RefusedHostRow =>
      found(
        db.select().from(refusedHosts).where(eq(refusedHosts.id, id)).get(),
        `refused host ${id}`,
        'Run `ralphd host list` to see them.',
      ),
    /** False for a host that the person has already been shown. */
    add(projectId: string, loopId: string, host: string): boolean {
      const open = db
        .select({ hosts: count() })
        .from(refusedHosts)
        .where(and(eq(refusedHosts.projectId, projectId), eq(refusedHosts.open, true)))
        .get();
      if ((open?.hosts ?? 0) >= mostOpenPerProject) return false;
      return (
        db
          .insert(refusedHosts)
          .values({ projectId, loopId, host, open: true, createdAt: Date.now() })
          .onConflictDoNothing()
          .run().changes > 0
      );
    },
    close(id: number): void {
      db.update(refusedHosts).set({ open: false }).where(eq(refusedHosts.id, id)).run();
    },
  };
}
