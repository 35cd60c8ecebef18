import type { ProposalStatus, Topic } from '@ralphd/contracts';
import { and, desc, eq, ne, sql } from 'drizzle-orm';
import { found, matches, param } from './conditions.ts';
import type { Database } from './database.ts';
import { proposals, topics } from './schema.ts';

export type ProposalRow = typeof proposals.$inferSelect;

type ProposalDraft = Pick<
  typeof proposals.$inferInsert,
  'projectId' | 'loopId' | 'target' | 'title' | 'category' | 'description' | 'change'
>;

export function proposalStore(db: Database) {
  const rejected = db
    .select({ title: proposals.title })
    .from(proposals)
    .where(and(eq(proposals.status, 'rejected'), eq(proposals.projectId, param('projectId'))))
    .orderBy(desc(proposals.id))
    .limit(200)
    .prepare();

  return {
    get: (id: number): ProposalRow =>
      found(
        db.select().from(proposals).where(eq(proposals.id, id)).get(),
        `proposal ${id}`,
        'Run `ralphd proposal list` to see them.',
      ),
    list: (filter: { projectId?: string; status?: ProposalStatus; target?: ProposalRow['target'] }): ProposalRow[] =>
      db
        .select()
        .from(proposals)
        .where(
          and(
            matches(proposals.projectId, filter.projectId),
            matches(proposals.status, filter.status),
            matches(proposals.target, filter.target),
          ),
        )
        .orderBy(desc(proposals.id))
        .all(),
    /** Approved ones that no live loop has taken on, oldest first. */
    toApply: (projectId: string): ProposalRow[] =>
      db
        .select()
        .from(proposals)
        .where(
          and(
            eq(proposals.projectId, projectId),
            eq(proposals.status, 'approved'),
            eq(proposals.target, 'code'),
            sql`${proposals.id} not in (select t.proposal_id from loops l cross join tasks t on t.loop_id = l.id and t.origin = 'ralphd'
              where l.ended_at is null and t.proposal_id is not null)`,
          ),
        )
        .orderBy(proposals.id)
        .all(),
    rejectedTitles: (projectId: string): string[] => rejected.all({ projectId }).map(({ title }) => title),
    /** A repeat only adds to the first one's count, so a rejected proposal stays rejected. */
    add: (draft: ProposalDraft): ProposalRow =>
      db
        .insert(proposals)
        .values({ ...draft, gist: gistOf(draft.title), status: 'pending', createdAt: Date.now() })
        .onConflictDoUpdate({
          target: [proposals.projectId, proposals.target, proposals.gist],
          set: { repeats: sql`${proposals.repeats} + 1` },
        })
        .returning()
        .get(),
    setStatus(id: number, status: ProposalStatus): void {
      db.update(proposals).set({ status }).where(eq(proposals.id, id)).run();
    },
  };
}

function gistOf(title: string): string {
  const words = title
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+[+#]*/gu) ?? [title];
  return words.filter((word) => !['a', 'an', 'the'].includes(word)).join(' ');
}

export function topicStore(db: Database) {
  return {
    get: (id: number): Topic =>
      found(
        db.select().from(topics).where(eq(topics.id, id)).get(),
        `topic ${id}`,
        'Run `ralphd topic list` to see them.',
      ),
    list: (projectId: string): Topic[] =>
      db.select().from(topics).where(eq(topics.projectId, projectId)).orderBy(topics.id).all(),
    /** The picked one first, then the oldest. */
    unused: (projectId?: string): Topic[] =>
      db
        .select()
        .from(topics)
        .where(and(matches(topics.projectId, projectId), ne(topics.status, 'used')))
        .orderBy(desc(eq(topics.status, 'picked')), topics.id)
        .all(),
    add: (projectId: string, text: string): Topic =>
      db.insert(topics).values({ projectId, text, status: 'parked', createdAt: Date.now() }).returning().get(),
    setStatus(id: number, status: Topic['status']): void {
      db.update(topics).set({ status }).where(eq(topics.id, id)).run();
    },
    remove(id: number): void {
      db.delete(topics).where(eq(topics.id, id)).run();
    },
  };
}
