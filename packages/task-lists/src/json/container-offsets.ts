import type { JSONPath } from 'jsonc-parser';

function closingQuote(text: string, opening: number): number {
  let end = text.indexOf('"', opening + 1);
  for (;;) {
    let before = end - 1;
    while (text[before] === '\\') before--;
    if ((end - before) % 2 === 1) return end;
    end = text.indexOf('"', end + 1);
  }
}

/**
 * Where each of these objects or arrays starts in valid JSON, by its path as JSON. This takes
 * a fraction of the time of jsonc-parser's visitor, which decodes every string.
 */
export function containerOffsets(text: string, paths: JSONPath[]): Map<string, number> {
  const wanted = new Set(paths.map((path) => JSON.stringify(path)));
  const lastSteps = new Set(paths.map((path) => path.at(-1)));
  const deepest = paths.reduce((most, path) => Math.max(most, path.length), 0);
  const offsets = new Map<string, number>();
  /** The member being read in each open container, down to `deepest`. */
  const path: JSONPath = [];
  let depth = 0;
  let lastString = 0;
  const marks = /["{}[\],:]/g;
  while (marks.test(text)) {
    const offset = marks.lastIndex - 1;
    const mark = text[offset];
    if (mark === '"') {
      lastString = offset;
      marks.lastIndex = closingQuote(text, offset) + 1;
    } else if (mark === '}' || mark === ']') {
      if (depth-- <= deepest) path.pop();
    } else if (mark === '{' || mark === '[') {
      const key = depth <= deepest && lastSteps.has(path.at(-1)) ? JSON.stringify(path) : '';
      if (wanted.has(key)) offsets.set(key, offset);
      if (++depth <= deepest) path.push(mark === '[' ? 0 : '');
    } else if (depth <= deepest) {
      const step = path[depth - 1];
      if (mark === ':') path[depth - 1] = JSON.parse(text.slice(lastString, offset));
      else if (typeof step === 'number') path[depth - 1] = step + 1;
    }
  }
  return offsets;
}
