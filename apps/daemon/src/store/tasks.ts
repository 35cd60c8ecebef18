import type { TaskStatus } from '@ralphd/contracts';
import type { Step, TaskDraft } from '@ralphd/core';
import { and, asc, count, desc, eq, gt, inArray, isNotNull, max, ne, or, sql } from 'drizzle-orm';
import { found, param } from './conditions.ts';
import type { Database } from './database.ts';
import type { TaskOrigin } from './records.ts';
import { dependencies, tasks } from './schema.ts';
import { updater } from './updater.ts';

export type TaskRow = typeof tasks.$inferSelect;

const summary = {
  id: tasks.id,
  title: tasks.title,
  status: tasks.status,
  unmet: tasks.unmet,
  priority: tasks.priority,
  dependsOn: tasks.dependsOn,
  attempts: tasks.attempts,
  reason: tasks.reason,
  verification: tasks.verification,
};
export type TaskSummary = Pick<TaskRow, keyof typeof summary>;

export function shownStatus({ status, unmet }: Pick<TaskRow, 'status' | 'unmet'>): TaskStatus {
  if (status === 'deciding') return 'running';
  return status === 'open' && unmet > 0 ? 'blocked' : status;
}

/** Steps that need no agent go first, since a pause or a hold must not keep finished work from landing. */
export function urgencyOf(step: Step, started: boolean): number {
  if (step.kind === 'survey') return 4;
  if (step.kind !== 'agent') return 3;
  return step.counts ? Number(started) : 2;
}

interface Placement {
  origin: TaskOrigin;
  position?: number;
  chain?: number;
  status?: TaskRow['status'];
  reason?: string;
}

export function taskStore(db: Database) {
  const ofLoop = eq(tasks.loopId, param('loopId'));
  const one = (loopId: string, id: string) => and(eq(tasks.loopId, loopId), eq(tasks.id, id));
  const byId = db
    .select()
    .from(tasks)
    .where(and(ofLoop, eq(tasks.id, param('id'))))
    .prepare();
  const update = updater(db, tasks, and(ofLoop, eq(tasks.id, param('id'))));
  const byStatus = db
    .select()
    .from(tasks)
    .where(and(ofLoop, eq(tasks.status, param('status'))))
    .prepare();
  const byOrigin = db
    .select()
    .from(tasks)
    .where(and(ofLoop, eq(tasks.origin, param('origin'))))
    .prepare();
  const ready = db
    .select()
    .from(tasks)
    .where(and(ofLoop, eq(tasks.status, 'open'), eq(tasks.unmet, 0)))
    .orderBy(desc(tasks.urgency), asc(tasks.priority), desc(tasks.chain), asc(tasks.position))
    .limit(param('limit'))
    .prepare();
  const anyWaiting = db
    .select({ id: tasks.id })
    .from(tasks)
    .where(and(ofLoop, eq(tasks.status, 'waiting')))
    .limit(1)
    .prepare();
  const counted = db
    .select({ status: tasks.status, unmet: tasks.unmet, tasks: count() })
    .from(tasks)
    .where(and(ofLoop, eq(tasks.shown, true)))
    .groupBy(tasks.status, tasks.unmet)
    .prepare();
  const lastPosition = db
    .select({ position: max(tasks.position) })
    .from(tasks)
    .where(ofLoop)
    .prepare();
  const fields = [
    'loopId',
    'id',
    'kind',
    'origin',
    'shown',
    'title',
    'status',
    'urgency',
    'priority',
    'chain',
    'position',
    'reason',
    'dependsOn',
    'proposalId',
    'step',
    'memory',
    'spec',
  ] as const;
  const insert = db
    .insert(tasks)
    .values(
      Object.fromEntries(fields.map((field) => [field, param(field)])) as Record<
        (typeof fields)[number],
        ReturnType<typeof param>
      >,
    )
    .prepare();
  const insertDependency = db
    .insert(dependencies)
    .values({ loopId: param('loopId'), taskId: param('taskId'), needs: param('needs') })
    .onConflictDoNothing()
    .prepare();
  const unmet = sql`(select count(*) from dependencies d cross join tasks t on t.loop_id = d.loop_id and t.id = d.needs
    where d.loop_id = tasks.loop_id and d.task_id = tasks.id and t.status not in ('done', 'skipped'))`;
  const dependants = db
    .select({ id: dependencies.taskId })
    .from(dependencies)
    .where(and(eq(dependencies.loopId, param('loopId')), eq(dependencies.needs, param('id'))));
  const recountDependants = db
    .update(tasks)
    .set({ unmet })
    .where(and(ofLoop, inArray(tasks.id, dependants)))
    .prepare();

  const setDependencies = (loopId: string, taskId: string, needed: string[]): void => {
    for (const needs of needed) insertDependency.run({ loopId, taskId, needs });
  };

  return {
    find: (loopId: string, id: string): TaskRow | undefined => byId.get({ loopId, id }),
    get: (loopId: string, id: string): TaskRow =>
      found(byId.get({ loopId, id }), `task "${id}" in this loop`, 'Run `ralphd task list` to see them.'),
    withStatus: (loopId: string, status: TaskRow['status']): TaskRow[] => byStatus.all({ loopId, status }),
    withOrigin: (loopId: string, origin: TaskOrigin): TaskRow[] => byOrigin.all({ loopId, origin }),
    /** The tasks that could start now, in their turn. */
    ready: (loopId: string, limit: number): TaskRow[] => ready.all({ loopId, limit }),
    hasWaiting: (loopId: string): boolean => anyWaiting.get({ loopId }) !== undefined,
    list: (loopId: string): TaskSummary[] =>
      db
        .select(summary)
        .from(tasks)
        .where(and(eq(tasks.loopId, loopId), sql`+${tasks.shown} = 1`))
        .orderBy(tasks.position)
        .all(),
    /** Those that haven't landed, and the failed ones first. */
    unfinished: (loopId: string, limit: number): TaskSummary[] =>
      (['failed', 'waiting', 'running', 'open'] as const)
        .flatMap((status) =>
          db
            .select(summary)
            .from(tasks)
            .where(and(eq(tasks.loopId, loopId), eq(tasks.shown, true), eq(tasks.status, status)))
            .limit(limit)
            .all(),
        )
        .slice(0, limit),
    landedIds: (loopId: string): string[] =>
      db
        .select({ id: tasks.id })
        .from(tasks)
        .where(and(eq(tasks.loopId, loopId), eq(tasks.status, 'done'), isNotNull(tasks.commit)))
        .all()
        .map(({ id }) => id),
    withUnlandedWork: (loopId: string): TaskRow[] =>
      db
        .select()
        .from(tasks)
        .where(and(eq(tasks.loopId, loopId), isNotNull(tasks.work), ne(tasks.kind, 'plan')))
        .all(),
    openFlags: (loopId: string): TaskRow[] =>
      db
        .select()
        .from(tasks)
        .where(
          and(
            eq(tasks.loopId, loopId),
            eq(tasks.origin, 'ralphd'),
            eq(tasks.kind, 'flag'),
            ne(tasks.status, 'done'),
            ne(tasks.status, 'skipped'),
          ),
        )
        .all(),
    /** What a rewind to just after this iteration undoes. */
    touchedAfter: (loopId: string, iterationId: number): TaskRow[] =>
      db
        .select()
        .from(tasks)
        .where(
          and(
            eq(tasks.loopId, loopId),
            or(gt(tasks.iterationId, iterationId), inArray(tasks.kind, ['outcome', 'chore', 'flag'])),
          ),
        )
        .all(),
    counts(loopId: string): Record<TaskStatus, number> {
      const counts = { open: 0, blocked: 0, running: 0, waiting: 0, done: 0, failed: 0, skipped: 0 };
      for (const group of counted.all({ loopId })) counts[shownStatus(group)] += group.tasks;
      return counts;
    },

    /** Call `recount` after adding tasks that have dependencies. */
    add(loopId: string, { kind, spec, step, memory = {}, proposalId }: TaskDraft, placement: Placement): void {
      const { origin, chain = 0, status = 'open', reason = '' } = placement;
      const { id, title, priority, dependsOn } = spec;
      insert.run({
        loopId,
        id,
        kind,
        origin,
        title,
        status,
        priority,
        chain,
        reason,
        dependsOn,
        step,
        memory,
        spec,
        shown: kind === 'build' || kind === 'sprint',
        urgency: urgencyOf(step, false),
        position: placement.position ?? (lastPosition.get({ loopId })?.position ?? 0) + 1,
        proposalId: proposalId ?? null,
      });
      setDependencies(loopId, id, dependsOn);
    },
    update(loopId: string, id: string, changed: Partial<TaskRow>): void {
      update({ loopId, id }, changed);
      if (!changed.dependsOn) return;
      db.delete(dependencies)
        .where(and(eq(dependencies.loopId, loopId), eq(dependencies.taskId, id)))
        .run();
      setDependencies(loopId, id, changed.dependsOn);
    },
    remove(loopId: string, id: string): void {
      db.delete(tasks).where(one(loopId, id)).run();
    },
    /** After one task has settled or reopened, recounts its dependants; with none named, all tasks. */
    recount(loopId: string, id?: string): void {
      if (id === undefined)
        db.update(tasks)
          .set({ unmet })
          .where(and(eq(tasks.loopId, loopId), ne(tasks.unmet, unmet)))
          .run();
      else recountDependants.run({ loopId, id });
    },
  };
}
