import { Duration, Tier } from '@ralphd/contracts';
import { z } from 'zod';
import { readTagged } from '../signals/index.ts';

const addition = z.string().min(1).max(2000);

/** All that a retrospective can change. No check and no part of the sandbox is on this list. */
const Change = z.union([
  z.strictObject({ guidance: addition }),
  z.strictObject({ role: z.string().regex(/^[a-z][\w-]*$/), prompt: addition }),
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

/** Those that are allowed. One that isn't is dropped, and costs the others nothing. */
export function readImprovements(finalText: string): Improvement[] {
  const read = readTagged(finalText, 'improvements', z.array(z.unknown()));
  if ('fault' in read) return [];
  return read.value.flatMap((item) => Improvement.safeParse(item).data ?? []).slice(0, 5);
}
