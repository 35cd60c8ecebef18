/** Text from an agent or a task list, made inert for one line of Markdown: no markup, link, HTML or mention. */
export function inert(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|#~&]/g, '\\$&')
    .replaceAll('@', '@\u200b');
}

export function dollars(amount: number | null, estimated = false): string {
  return amount === null ? 'unknown' : `${estimated ? 'about ' : ''}$${amount.toFixed(2)}`;
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', `## ${title}`, '', ...lines];
}
