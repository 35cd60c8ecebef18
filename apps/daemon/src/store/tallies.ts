import { and, desc, eq, gt, gte, lt, type SQL, sql } from 'drizzle-orm';
import { param } from './conditions.ts';
import type { Database } from './database.ts';
import { tallies } from './schema.ts';

export type Measure = 'iteration' | 'landing' | 'task' | 'first-try' | 'cost' | 'failure';

/** Null where nothing was counted. */
type Totals = Record<Measure, number | null>;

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
  const sumOf = (measure: Measure): SQL<number | null> =>
    sql`sum(${tallies.amount}) filter (where ${tallies.measure} = ${measure})`;
  const between = db
    .select({
      iteration: sumOf('iteration'),
      landing: sumOf('landing'),
      task: sumOf('task'),
      'first-try': sumOf('first-try'),
      cost: sumOf('cost'),
      failure: sumOf('failure'),
    })
    .from(tallies)
    .where(
      and(eq(tallies.projectId, param('projectId')), gte(tallies.hour, param('from')), lt(tallies.hour, param('to'))),
    )
    .prepare();
  const count = sql<number>`sum(${tallies.amount})`;

  return {
    add(projectId: string, measure: Measure, amount = 1, cause = ''): void {
      add.run({ projectId, hour: startOfHour(Date.now()), measure, cause, amount });
    },
    between: (projectId: string, from: number, to: number): Totals => between.get({ projectId, from, to }) as Totals,
    recurringFailures: (projectId: string, since: number, limit: number): { cause: string; count: number }[] =>
      db
        .select({ cause: tallies.cause, count })
        .from(tallies)
        .where(and(eq(tallies.projectId, projectId), gte(tallies.hour, since), eq(tallies.measure, 'failure')))
        .groupBy(tallies.cause)
        .having(gt(count, 1))
        .orderBy(desc(count))
        .limit(limit)
        .all(),
  };
}
