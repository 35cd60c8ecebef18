import { createTagScanner, lookBehind, type Tag } from './tags.ts';

const longestTag = 32_000;

export interface TagStream {
  write(text: string): void;
  /** Returns whether there was a message, and it closed every code fence that it opened. */
  endMessage(): boolean;
}

/**
 * Finds tags in messages of any length. A place is judged only once all that the scanner may look at has arrived,
 * so it doesn't matter how the text is split.
 */
export function createTagStream(names: string[], found: (tag: Tag) => void): TagStream {
  const scanner = createTagScanner(names, longestTag, found);
  let window = '';
  let position = 0;
  return {
    write(text) {
      window += text;
      if (window.length < 4 * longestTag) return;
      const reached = scanner.scan(window, position, window.length - longestTag);
      window = window.slice(reached - lookBehind);
      position = lookBehind;
    },
    endMessage() {
      if (window === '') return false;
      scanner.scan(window, position, window.length);
      window = '';
      position = 0;
      return !scanner.closeFence();
    },
  };
}
