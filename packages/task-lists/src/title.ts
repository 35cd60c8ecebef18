import { stripVTControlCharacters } from 'node:util';

/** A title goes into commit subjects and terminals, so it has no line break, colour code or other control character. */
export function oneLine(title: string): string {
  return /\p{Cc}/u.test(title)
    ? stripVTControlCharacters(title)
        .replace(/\p{Cc}+/gu, ' ')
        .trim()
    : title.trim();
}
