/** Limits in characters: of the agent's words in one entry, and of any other text. */
export const wordsLimit = 1024 * 1024;
export const outputLimit = 64 * 1024;

/** Moves a cut out of the middle of a character. */
export function cutPoint(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index + 1 : index;
}

/** A slice keeps its whole string alive. Joining it to another string makes V8 copy it. */
export function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}

export function keepEnd(text: string, limit = outputLimit): string {
  return text.length <= limit ? text : detached(text.slice(cutPoint(text, text.length - limit)));
}

/** Any value of an event as text. Past the limit its middle goes, since errors and claims come last. */
export function clip(value: unknown, limit = outputLimit): string {
  const text = typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);
  if (text.length <= limit) return text;
  const half = limit / 2 - 32;
  const start = detached(text.slice(0, cutPoint(text, half)));
  return `${start}\n[… ${text.length - 2 * half} characters left out …]\n${keepEnd(text, half)}`;
}
