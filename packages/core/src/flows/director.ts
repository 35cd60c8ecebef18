import { z } from 'zod';
import { readTagged } from '../signals/index.ts';

const reason = z.string().min(1);

function decisionSchema(roles: string[]) {
  return z.discriminatedUnion('action', [
    z.object({ action: z.literal('continue'), reason }),
    z.object({ action: z.literal('call'), reason, role: z.enum(roles), instructions: z.string().min(1) }),
    z.object({
      action: z.literal('ask'),
      reason,
      question: z.string().min(1),
      options: z.array(z.string()).max(10).default([]),
      recommendation: z.string().optional(),
    }),
    z.object({ action: z.literal('finish'), reason }),
  ]);
}

export type Decision = z.infer<ReturnType<typeof decisionSchema>>;

export function readDecision(finalText: string, roles: string[]): { value: Decision } | { fault: string } {
  return readTagged(finalText, 'decision', decisionSchema(roles));
}

export function describeDecision(decision: Decision): string {
  const verb = { continue: 'Go on', finish: 'Finish', ask: 'Ask the person', call: 'Call' }[decision.action];
  return `${verb}${decision.action === 'call' ? ` the ${decision.role}` : ''}: ${decision.reason}`;
}
