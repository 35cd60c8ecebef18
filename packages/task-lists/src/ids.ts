import { createHash } from 'node:crypto';

/** Returns a maker of short ids from texts. A text that comes again gets `-2`, `-3` and so on. */
export function textIdMaker(taken: ReadonlySet<string | undefined>): (text: string) => string {
  const counts = new Map<string, number>();
  return (text) => {
    const digits = createHash('sha256').update(text).digest().readUIntBE(0, 6).toString(36);
    const base = `t-${digits.slice(-6)}`;
    for (let count = (counts.get(base) ?? 0) + 1; ; count++) {
      const id = count === 1 ? base : `${base}-${count}`;
      if (taken.has(id)) continue;
      counts.set(base, count);
      return id;
    }
  };
}

/** The id after the highest of the list's commonest kind, padded as that is. */
export function nextId(ids: string[]): string {
  const kinds = new Map<string, { count: number; highest: string }>();
  for (const id of ids) {
    const digits = /(?<!\d)\d{1,15}$/.exec(id)?.[0];
    if (digits === undefined) continue;
    const prefix = id.slice(0, -digits.length);
    const { count, highest } = kinds.get(prefix) ?? { count: 0, highest: digits };
    kinds.set(prefix, { count: count + 1, highest: Number(digits) > Number(highest) ? digits : highest });
  }
  const [prefix, { highest }] = [...kinds].sort(([, a], [, b]) => a.count - b.count).at(-1) ?? [
    'TASK-',
    { highest: '0' },
  ];
  return prefix + String(Number(highest) + 1).padStart(highest.length, '0');
}
