import { Duration, Tier } from '@ralphd/contracts';
import { z } from 'zod';
import { readTagged } from '../signals/index.ts';
import type { Action } from '../strategy.ts';
import { bullets, plural } from '../text.ts';
import type { SprintMemory } from '../work.ts';
import type { Sprint } from './sprint-standing.ts';
import { queue, settle, steps } from './steps.ts';

type Ending = NonNullable<SprintMemory['ending']>;

const mostImprovements = 3;
const addition = z.string().trim().min(1).max(2000);

/** All that a retrospective can change. No check and no part of the sandbox is on this list. */
const Change = z.union([
  z.strictObject({ guidance: addition }),
  z.strictObject({ role: z.string(), prompt: addition }),
  z.strictObject({
    setting: z.enum(['attempts', 'stallAfter', 'sprint.roleBudget']),
    value: z.int().positive().max(50),
  }),
  z.strictObject({ setting: z.enum(['timeout', 'idleTimeout']), value: Duration }),
  z.strictObject({ setting: z.enum(['thinking', 'escalate']), value: z.boolean() }),
  z.strictObject({ setting: z.literal('tier'), value: Tier }),
]);

const Improvement = z.object({ title: z.string().min(1).max(200), reason: z.string().max(2000), change: Change });
export type Improvement = z.infer<typeof Improvement>;

/** The Director holds the retrospective, so a sprint without one has none. */
export function endSprint(sprint: Sprint, status: Ending['status'], reason: string): Action[] {
  const { task, settings, memory } = sprint;
  if (!settings.director || !settings.retrospective) return [settle(task, status, reason)];
  memory.ending = { status, reason };
  const result = status === 'failed' ? 'failed' : memory.changed ? 'landed its work' : 'finished';
  const trouble = bullets(memory.trouble) || 'No check was red, nothing was rejected, and no role stalled.';
  const instructions = `${`The sprint ${result} after ${plural(memory.calls, 'role call')}. ${reason}`.trim()}\n\n${trouble}`;
  return [queue(task, { ...steps.retrospective, instructions })];
}

/** However the retrospective went, the sprint ends as it would have without it. */
export function afterRetrospective(sprint: Sprint, ending: Ending): Action[] {
  const { outcome } = sprint.task;
  const settled = settle(sprint.task, ending.status, ending.reason);
  if (outcome.kind !== 'worked') return [settled];
  const { finalText, iterationId } = outcome.report;
  const improvements = readImprovements(finalText, [...sprint.settings.roles, 'director']);
  const summary = `Retrospective: ${improvements.map(({ title }) => title).join('; ') || 'nothing to propose.'}`;
  return [
    { type: 'annotate', iterationId, summary },
    ...improvements.map((improvement): Action => ({ type: 'suggest', improvement })),
    settled,
  ];
}

/** Those that are allowed. One that isn't is dropped, and costs the others nothing. */
function readImprovements(finalText: string, roles: string[]): Improvement[] {
  const read = readTagged(finalText, 'improvements', z.array(z.unknown()));
  if ('fault' in read) return [];
  return read.value
    .flatMap((item) => Improvement.safeParse(item).data ?? [])
    .filter(({ change }) => !('role' in change) || roles.includes(change.role))
    .slice(0, mostImprovements);
}
