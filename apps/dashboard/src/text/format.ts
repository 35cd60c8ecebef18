import prettyMs from 'pretty-ms';

const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function formatCost(usd: number | null, estimated = false): string {
  if (usd === null) return 'unknown';
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return `${estimated ? '~' : ''}${dollars.format(usd)}`;
}

export function formatCount(count: number): string {
  return compact.format(count);
}

export function formatDuration(ms: number): string {
  return ms < 1 ? '0s' : prettyMs(Math.round(ms), { unitCount: 2, secondsDecimalDigits: 0 });
}

export function formatMoment(at: number): string {
  return moment.format(at);
}

export function formatRelative(at: number, now: number): string {
  const distance = Math.abs(now - at);
  if (distance < 2000) return 'just now';
  const length = prettyMs(distance, { compact: true });
  return at < now ? `${length} ago` : `in ${length}`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : nouns}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The entries of a field that takes one per line. */
export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Markdown's first line, without the marks of headings, emphasis and code, for a row that has room for one. */
export function gistOf(markdown: string): string {
  return (linesOf(markdown)[0] ?? '').replace(/^#+\s|^\*(?=\S)|(?<=\S)\*$|\*\*|`/g, '');
}
