import { z } from 'zod';
import { readTagged } from '../signals/index.ts';
import { shorten } from '../text.ts';

/** What a person may answer in the Director's place. They move one sprint on, and decide nothing for a later one. */
export const directions = { goOn: 'Go on', finish: 'Finish' };

const text = z
  .string()
  .trim()
  .min(1)
  .transform((words) => shorten(words, 1500));

function decisionSchema(roles: string[]) {
  const named = new Map(roles.map((role) => [role.toLowerCase(), role]));
  const role = z.preprocess((given) => named.get(String(given).toLowerCase()) ?? given, z.enum(roles));
  return z.discriminatedUnion('action', [
    z.object({ action: z.literal('continue'), reason: text }),
    z.object({ action: z.literal('call'), reason: text, role, instructions: text }),
    z.object({
      action: z.literal('ask'),
      reason: text,
      question: text,
      options: z.array(text).max(10).default([]),
      recommendation: text.nullish(),
    }),
    z.object({ action: z.literal('finish'), reason: text }),
  ]);
}

export type Decision = z.infer<ReturnType<typeof decisionSchema>>;

export function readDecision(finalText: string, roles: string[]): { value: Decision } | { fault: string } {
  return readTagged(finalText, 'decision', decisionSchema(roles));
}

export function describeDecision(decision: Decision): string {
  if (decision.action === 'call') return `Call the ${decision.role}: ${decision.reason}\n\n${decision.instructions}`;
  return `${{ continue: directions.goOn, finish: directions.finish, ask: 'Ask the person' }[decision.action]}: ${decision.reason}`;
}
