import type { Tag } from './tags.ts';

const claimWords = /<\s?promise\s?>\s*(?:complete|[^<>\n]{1,100}:\s*done)\s*<|EXIT_SIGNAL:\s*true\b/i;
const speaking =
  /\b(?:say|print|output|emit|write|send|use|claim|signal|(?:reply|respond|end|finish) with)(?:ing)?:?$/i;
const denying = /\b(?:not|never|cannot|without|instead of|rather than|too early|premature)\b|n['’]t\b|\bno$/i;
const deferring =
  /\b(?:will|would|should|going to|when|once|until|if|unless|before|later|yet|told|says|asks)\b|['’]ll\b/i;

/** Gives frankbria's status block the form of a tag, so that one set of rules covers both. */
export function withStatusTags(text: string): string {
  return text.replace(/---(END_)?RALPH_STATUS---/gi, (_, end?: string) => (end ? '</ralph_status>' : '<ralph_status>'));
}

/** Something like a claim is written here, whether or not it counts. */
export function mentionsClaim(text: string): boolean {
  return claimWords.test(text);
}

/** The tags that end the message, with nothing but white space and emphasis between and after them. */
export function closingTags(text: string, tags: Tag[]): Tag[] {
  let end = text.length;
  const lastOther = tags.findLastIndex((tag) => {
    const gap = text.slice(tag.start + tag.raw.length, end);
    end = tag.start;
    return /[^\s*_]/.test(gap);
  });
  return tags.slice(lastOther + 1);
}

export function isClaim(tag: Tag, taskId: string | null): boolean {
  if (tag.name === 'ralph_status') {
    return /^ *EXIT_SIGNAL: *true *$/im.test(tag.body) && !/^ *STATUS: *BLOCKED/im.test(tag.body);
  }
  if (tag.name !== 'promise') return false;
  const body = tag.body.trim();
  if (/^complete$/i.test(body)) return true;
  const id = /^(.+):\s*done$/i.exec(body)?.[1];
  return id !== undefined && taskId !== null && bareId(id) === bareId(taskId);
}

/** The words before the tag quote it, or speak of saying it. */
export function isSpokenOf(tag: Tag): boolean {
  const lead = leadIn(tag);
  return /(?:^|\s)["'“‘«`]$/.test(lead) || (speaking.test(lead) && isUnmeant(lead));
}

/** The sentence that leads up to the tag denies it or puts it off. */
export function isHedged(tag: Tag): boolean {
  const lead = leadIn(tag);
  return isUnmeant(lead) || (speaking.test(lead) && !/\bnow\b|:$/i.test(lead));
}

function isUnmeant(sentence: string): boolean {
  return denying.test(sentence) || (deferring.test(sentence) && !/\bnow\b/i.test(sentence));
}

/** The unfinished sentence before a tag. A line's end finishes one, unless the line introduces what follows. */
function leadIn({ before }: Tag): string {
  const text = before.replace(/[*_]{1,3}$/, '').trimEnd();
  const sentence = text.split(/[.!?…](?:\s|$)|\n|<\/\w+>/).at(-1) ?? '';
  const onOwnLine = before.includes('\n', text.length);
  return onOwnLine && !sentence.endsWith(':') && !speaking.test(sentence) ? '' : sentence;
}

function bareId(id: string): string {
  return id
    .trim()
    .toLowerCase()
    .replace(/^(?:task[-_ ]?)+/, '');
}
