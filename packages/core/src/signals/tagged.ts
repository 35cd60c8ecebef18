import { describeError } from '@ralphd/contracts';
import { z } from 'zod';
import { shorten } from '../text.ts';
import { parseFencedJson } from './fields.ts';
import { findTags } from './tags.ts';

const limits = { json: 1_000_000, fault: 1_000, reason: 4_000, criteria: 500 };

const reason = z
  .string()
  .nullish()
  .transform((text) => shorten(text ?? '', limits.reason));

const Verdict = z.object({
  approved: z.boolean(),
  reason,
  criteria: z
    .array(
      z.object({ criterion: z.string().transform((text) => shorten(text, limits.reason)), met: z.boolean(), reason }),
    )
    .max(limits.criteria)
    .default([]),
});
type Verdict = z.infer<typeof Verdict>;

/** Reads the JSON in the message's last `tag`. A fault is worded so that the agent can repair it. */
export function readTagged<T>(finalText: string, tag: string, schema: z.ZodType<T>): { value: T } | { fault: string } {
  const body = findTags(finalText, [tag]).at(-1)?.body;
  if (body === undefined) return { fault: `The message has no <${tag}>…</${tag}> outside code and quotes.` };
  if (body.length > limits.json) return { fault: `<${tag}> holds more than ${limits.json} characters.` };
  let json: unknown;
  try {
    json = parseFencedJson(body);
  } catch (error) {
    return { fault: `<${tag}> doesn't hold valid JSON: ${describeError(error)}` };
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return { value: parsed.data };
  return {
    fault: shorten(`The JSON in <${tag}> has the wrong shape:\n${z.prettifyError(parsed.error)}`, limits.fault),
  };
}

/** Approval takes the reviewer's word for it and a met entry for every criterion. Null is never approval. */
export function readVerdict(finalText: string, criteria: string[]): Verdict | null {
  const read = readTagged(finalText, 'verdict', Verdict);
  if ('fault' in read) return null;
  const verdict = read.value;
  if (!verdict.approved) return verdict;
  const unmet = verdict.criteria.find((entry) => !entry.met);
  if (unmet) return { ...verdict, approved: false, reason: `Not met: ${unmet.criterion} ${unmet.reason}`.trim() };
  if (verdict.criteria.length >= criteria.length) return verdict;
  const judged = `${verdict.criteria.length} of the ${criteria.length}`;
  return { ...verdict, approved: false, reason: `The review judged only ${judged} acceptance criteria.` };
}
