import type { Steering } from '../store/index.ts';

export const steeringFile = '.agent/STEERING.md';

/** What the file held at the start is standing guidance, for as long as it stays there. What is added is a note. */
export function followSteering({ standing, seen }: Steering, text: string): { steering: Steering; note: string } {
  const linesOf = (content: string): string[] => content.split('\n').map((line) => line.trimEnd());
  const before = new Set(linesOf(seen));
  const present = new Set(linesOf(text));
  const note = linesOf(text)
    .filter((line) => line === '' || !before.has(line))
    .join('\n')
    .trim();
  const kept = linesOf(standing).filter((line) => line === '' || present.has(line));
  return { steering: { standing: kept.join('\n').trim(), seen: text }, note };
}
