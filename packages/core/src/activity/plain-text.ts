import { stripVTControlCharacters } from 'node:util';

/** Text that can't drive a terminal: no escape sequences, and no control characters but tab and newline. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t\n]/gu, '');
}
