import { stripVTControlCharacters } from 'node:util';

/** Control characters but for tab and newline, and the marks that reorder text. */
const unprintable = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Agents write much of what the daemon says, so it passes through here before a terminal sees it. */
export function printableText(text: string): string {
  return stripVTControlCharacters(text).replace(unprintable, '');
}

/** A copy of JSON data in which every string is printable. */
export function printable<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? printableText(value) : value,
  );
}

/** Escapes the control characters that `JSON.stringify` leaves as they are. The data stays the same. */
export function printableJson(json: string): string {
  return json.replace(unprintable, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
