import { vocabulary } from './field-names.ts';

const priorityNamed = vocabulary({
  '1': 'critical urgent blocker highest immediate',
  '2': 'high must mustHave alta haute',
  '3': 'medium med normal should shouldHave media moyenne',
  '4': 'low lower could couldHave baja basse',
  '5': 'lowest',
});

/** Reads `2`, `"P2"` and `"high"`. */
export function priorityOf(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value !== 'string') return undefined;
  const number = /^(?:p|priority ?|phase[ -]?)?(-?\d{1,15}(?:\.\d+)?)\b/i.exec(value.trim())?.[1];
  const level = number ?? priorityNamed(value.replace(/priority/i, ''))?.meaning;
  return level === undefined ? undefined : Number(level);
}

/** The priority of a task that states none: medium, as in ralph-tui, once any other task states one. */
export function unstatedPriority(stated: (number | undefined)[]): number {
  return stated.some((priority) => priority !== undefined) ? 3 : 0;
}
