import { plainWord } from '../field-names.ts';
import { textIdMaker } from '../ids.ts';
import type { Item } from './items.ts';
import { withoutComments } from './lines.ts';

const number = String.raw`\d{1,9}(?:\.\d{1,4}){0,5}[a-z]?`;
const anyId = String.raw`(?!P\d\b)(?:[A-Z]{1,12}(?:-[A-Z]{1,12}){0,3}[-_]?|[Tt]ask-)?${number}`;
const stop = '(?:[:.)]| [-–—])';

/** An id must be set off, or be unmistakable: `UTF-8 support` and `10 fixtures` have none. */
const idPatterns = [
  String.raw`(?:\*\*|\[|\x60)(?:Task )?(${anyId})${stop}?(?:\*\*|\](?!\()|\x60)${stop}?\s+`,
  String.raw`(?:\*\*|\[)?(?:Task )?(${anyId})${stop}\s+`,
  String.raw`(?:\*\*|\[)?((?:TASK|US|T)-${number}|T\d{2,}|[A-Z]{1,12}-0\d+|\d{1,2}(?:\.\d{1,2})+[a-z]?)\s+(?![KMGT]i?B\b|ms\b|seconds?\b)`,
].map((pattern) => new RegExp(`^${pattern}`));

/** The id that opens an item's text, and all the characters that it takes up there. */
export function leadingId(text: string): { id: string; written: string } | undefined {
  for (const pattern of idPatterns) {
    const [written, id] = pattern.exec(text) ?? [];
    if (written && id) return { id, written };
  }
  return undefined;
}

/** How ralphd keeps an id that the item's text would not give. */
export const idComment = (id: string): string => ` <!-- id: ${encodeURIComponent(id)} -->`;

export function pinnedId(text: string): string | undefined {
  const written = /<!-- id: (\S{1,400}) -->/.exec(text)?.[1];
  return written && (new URLSearchParams(`id=${written}`).get('id') ?? undefined);
}

const resultNote =
  /^\W*(done|completed?|finished|fixed|implemented|verified|blocked|notes?|result|commit|rechazado|\d{4}-\d\d)\b/i;

const noteStart = / (?:[-–—→|]|--|[-=]>) |[.;] | [*_]{0,2}[([]| [*_]{1,2}(?=\w+:)|[✅✓✔]|: (?=done\b)| (?=DONE\b)/u;
/** As in `API - add paging`. Other tasks will share the label, so it doesn't name one by itself. */
const oneWordLabel = /^\S+ [-–—|] (?!\w+ed\b)/;

/** An item's text, cut wherever an appended note could start, and without what is plainly such a note. */
function clauses(item: Item): string[] {
  const parts = withoutComments(item.text).split(noteStart, 12);
  const noteAt = parts.findIndex((part, index) => index > 0 && resultNote.test(part));
  const kept = (noteAt < 0 ? parts : parts.slice(0, noteAt)).map(plainWord).filter(Boolean);
  const opening = kept.splice(0, oneWordLabel.test(item.text) ? 2 : 1).join('');
  return [opening || item.text.trim(), ...kept];
}

/**
 * For each item, as few clauses as tell it from the others, and then its heading. Where one item has nothing but the
 * shared opening, the others may be the same text with a note, so there the heading comes first.
 */
function distinctTexts(siblings: Item[]): Map<Item, string> {
  let rivals = siblings.map((item) => ({ item, rest: clauses(item), text: '' }));
  const bare = new Set(rivals.filter(({ rest }) => rest.length === 1).map(({ rest }) => rest[0]));
  for (const { item, rest } of rivals) rest.splice(bare.has(rest[0]) ? 1 : rest.length, 0, item.headings[0] ?? '');
  const texts = new Map<Item, string>();
  while (rivals.length > 0) {
    const counts = new Map<string, number>();
    for (const rival of rivals) {
      rival.text += `/${rival.rest.shift()}`;
      texts.set(rival.item, rival.text);
      counts.set(rival.text, (counts.get(rival.text) ?? 0) + 1);
    }
    rivals = rivals.filter(({ text, rest }) => rest.length > 0 && counts.get(text) !== 1);
  }
  return texts;
}

function groupBy<Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

/**
 * Numbers that start again in each section are no ids. A named id may come again on a ticked item, as a record of
 * the work; on two open items it stays, to be reported as a duplicate.
 */
function explicitIds(items: Item[]): Map<Item, string> {
  const ids = new Map<Item, string>();
  for (const [id, holders] of groupBy(items, ({ text }) => pinnedId(text) ?? leadingId(text)?.id)) {
    if (id === undefined) continue;
    const pinned = holders.filter(({ text }) => pinnedId(text) !== undefined);
    const open = holders.filter(({ status }) => status === 'open');
    const isNamed = /^[a-z].*-|^T\d/i.test(id);
    if (holders.length > 1 && !isNamed && pinned.length === 0) continue;
    const owners = pinned.length > 0 ? pinned : open.length > 1 ? open : holders.slice(0, 1);
    for (const item of owners) ids.set(item, id);
  }
  return ids;
}

/** Explicit ids where there are any, and else ids that outlast reordering, insertion, a tick and an appended note. */
export function itemIds(items: Item[]): Map<Item, string> {
  const ids = explicitIds(items);
  const idFromText = textIdMaker(new Set(ids.values()));
  const unnamed = items.filter((item) => !ids.has(item));
  const texts = new Map(
    [...groupBy(unnamed, (item) => item.parent).values()].flatMap((siblings) => [...distinctTexts(siblings)]),
  );
  for (const item of unnamed)
    ids.set(item, idFromText(`${(item.parent && ids.get(item.parent)) ?? ''}${texts.get(item)}`));
  return ids;
}
