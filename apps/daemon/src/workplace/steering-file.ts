import type { Steering } from '../store/index.ts';

export const steeringFile = '.agent/STEERING.md';

/** What the file held at the start is standing guidance, for as long as it stays there. What is added is a note. */
export function followSteering({ standing, seen }: Steering, text: string): { steering: Steering; note: string } {
  const linesOf = (content: string): string[] => content.split('\n').map((line) => line.trimEnd());
  const present = new Set(linesOf(text));
  // Counted, since a note may repeat a line that is there already.
  const before = new Map<string, number>();
  for (const line of linesOf(seen)) before.set(line, (before.get(line) ?? 0) + 1);
  const isNew = (line: string): boolean => {
    const left = before.get(line) ?? 0;
    before.set(line, left - 1);
    return line === '' || left <= 0;
  };
  const note = linesOf(text).filter(isNew).join('\n').trim();
  const kept = linesOf(standing).filter((line) => line === '' || present.has(line));
  return { steering: { standing: kept.join('\n').trim(), seen: text }, note };
}
