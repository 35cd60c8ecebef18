import { and, eq, gte, sql } from 'drizzle-orm';
import { param } from './conditions.ts';
import type { Database } from './database.ts';
import { tallies } from './schema.ts';

export type TallyRow = typeof tallies.$inferSelect;
export type Measure = 'iteration' | 'landing' | 'task' | 'first-try' | 'cost' | 'failure';

const hourMs = 3_600_000;

export function startOfHour(time: number): number {
  return time - (time % hourMs);
}

export function tallyStore(db: Database) {
  const add = db
    .insert(tallies)
    .values({
      projectId: param('projectId'),
      hour: param('hour'),
      measure: param('measure'),
      cause: param('cause'),
      amount: param('amount'),
    })
    .onConflictDoUpdate({
      target: [tallies.projectId, tallies.hour, tallies.measure, tallies.cause],
      set: { amount: sql`${tallies.amount} + excluded.amount` },
    })
    .prepare();

  return {
    add(projectId: string, measure: Measure, amount = 1, cause = ''): void {
      add.run({ projectId, hour: startOfHour(Date.now()), measure, cause, amount });
    },
    since: (projectId: string, time: number): TallyRow[] =>
      db
        .select()
        .from(tallies)
        .where(and(eq(tallies.projectId, projectId), gte(tallies.hour, time)))
        .all(),
  };
}
