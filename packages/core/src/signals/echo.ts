import type { Tag } from './tags.ts';

/** How much of what leads up to a tag must match the prompt before the tag counts as echoed. */
const echoLength = 80;

/** Tells the prompt's words from the agent's own, whatever became of the white space. */
export interface Echoes {
  /** The prompt holds this very text. */
  holds(text: string): boolean;
  /** The prompt holds this tag after the same words. */
  isEchoed(tag: Tag): boolean;
}

export function echoesOf(prompt: string): Echoes {
  const source = squeeze(prompt);
  return {
    holds: (text) => source.includes(squeeze(text)),
    isEchoed(tag) {
      const raw = squeeze(tag.raw);
      const before = squeeze(tag.before);
      for (let at = source.indexOf(raw); at >= 0; at = source.indexOf(raw, at + 1)) {
        if (at === 0 ? before === '' : before.endsWith(source.slice(Math.max(0, at - echoLength), at))) return true;
      }
      return false;
    },
  };
}

/** What a message says after repeating the whole prompt, or all of it where it doesn't. */
export function afterEcho(message: string, prompt: string): string {
  const echo = prompt.trim();
  const at = echo === '' ? -1 : message.indexOf(echo);
  return at < 0 ? message : message.slice(at + echo.length);
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
