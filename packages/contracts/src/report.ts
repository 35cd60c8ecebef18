import { z } from 'zod';
import { Verification } from './check.ts';
import { Proposal } from './inbox.ts';

export const Report = z.object({
  since: z.number(),
  until: z.number(),
  landed: z.array(
    z.object({
      loopId: z.string(),
      loopName: z.string(),
      iterationId: z.number(),
      title: z.string(),
      commit: z.string(),
      verification: Verification,
      at: z.number(),
    }),
  ),
  /** All of them; `landed` lists the newest 200. */
  landings: z.number(),
  iterations: z.number(),
  /** The share of finished tasks that landed with no failed attempt. */
  firstTryRate: z.number().nullable(),
  costUsd: z.number().nullable(),
  costPerLandingUsd: z.number().nullable(),
  waitingOnPeopleMs: z.number(),
  recurringFailures: z.array(z.object({ cause: z.string(), count: z.number() })),
  openProposals: z.array(Proposal),
  openJudgments: z.number(),
  /** By hour for two days or less, else by day. */
  buckets: z.array(z.object({ start: z.number(), landed: z.number(), failed: z.number(), costUsd: z.number() })),
  markdown: z.string(),
});
export type Report = z.infer<typeof Report>;

/** A loop's roles, Director decisions and judgments in order. */
export const TimelineItem = z.object({
  kind: z.enum(['role', 'decision', 'judgment']),
  /** The sprint or task that it belongs to. */
  group: z.string(),
  label: z.string(),
  text: z.string(),
  iterationId: z.number().nullable(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
});
export type TimelineItem = z.infer<typeof TimelineItem>;
