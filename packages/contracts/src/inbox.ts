import { z } from 'zod';
import { AgentName } from './agent.ts';

/**
 * `question` and `blocked` come from an agent. The rest come from ralphd: `guard` before work that changes a check
 * or a protected path lands, `flag` after work that removed tests has landed, `plan` for the plan's review.
 */
export const JudgmentKind = z.enum([
  'question',
  'blocked',
  'guard',
  'flag',
  'conflict',
  'setup',
  'plan',
  'director',
  'release',
]);
export type JudgmentKind = z.infer<typeof JudgmentKind>;

export const Judgment = z.object({
  id: z.number(),
  loopId: z.string(),
  loopName: z.string(),
  projectName: z.string(),
  taskId: z.string().nullable(),
  iterationId: z.number().nullable(),
  kind: JudgmentKind,
  question: z.string(),
  context: z.string(),
  /** An answer is one of these or any other text. */
  options: z.array(z.string()),
  recommendation: z.string().nullable(),
  hasDiff: z.boolean(),
  answer: z.string().nullable(),
  createdAt: z.number(),
  answeredAt: z.number().nullable(),
});
export type Judgment = z.infer<typeof Judgment>;

export const ProposalStatus = z.enum(['pending', 'approved', 'rejected', 'applied']);
export type ProposalStatus = z.infer<typeof ProposalStatus>;

export const Proposal = z.object({
  id: z.number(),
  projectId: z.string(),
  projectName: z.string(),
  /** `guidance`: a self-improvement, whose `patch` is written to the checkout when it is approved. */
  target: z.enum(['code', 'guidance']),
  title: z.string(),
  category: z.string(),
  description: z.string(),
  patch: z.string().nullable(),
  status: ProposalStatus,
  /** How many times it was proposed. */
  repeats: z.number(),
  loopId: z.string().nullable(),
  createdAt: z.number(),
});
export type Proposal = z.infer<typeof Proposal>;

export const Topic = z.object({
  id: z.number(),
  projectId: z.string(),
  text: z.string(),
  /** A picked topic is the next one that `--from-backlog` takes. */
  status: z.enum(['parked', 'picked', 'used']),
  createdAt: z.number(),
});
export type Topic = z.infer<typeof Topic>;

export const Hold = z.object({
  id: z.number(),
  agent: AgentName,
  /** `environment`: one loop lost a variable, or who pays has changed. */
  kind: z.enum(['usage-limit', 'login', 'billing', 'environment']),
  message: z.string(),
  fix: z.string(),
  /** When ralphd next tries by itself. */
  until: z.number().nullable(),
  createdAt: z.number(),
});
export type Hold = z.infer<typeof Hold>;

export const RefusedHost = z.object({
  id: z.number(),
  projectId: z.string(),
  projectName: z.string(),
  loopId: z.string(),
  host: z.string(),
  createdAt: z.number(),
});
export type RefusedHost = z.infer<typeof RefusedHost>;

export const Inbox = z.object({
  judgments: z.array(Judgment),
  proposals: z.array(Proposal),
  holds: z.array(Hold),
  refusedHosts: z.array(RefusedHost),
});
export type Inbox = z.infer<typeof Inbox>;
