/** The start of a text, cut between characters, with a mark where something was left out. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function firstLine(text: string, length: number): string {
  const line = /\S.*/.exec(text)?.[0] ?? '';
  return shorten(line.replace(/^#+\s*/, '').trim(), length);
}

/** For somebody else's words, where more is to follow them. */
export function asSentence(text: string): string {
  return text.replace(/[^.!?…]$/, '$&.');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}
