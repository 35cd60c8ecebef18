import { z } from 'zod';

/** The content of a tag, which may be plain text, JSON or child elements. */
export interface Fields {
  /** The values of the first of these names that is there. */
  all(...names: string[]): string[];
  /** What stands outside any field. */
  text: string;
}

const JsonObject = z.record(z.string(), z.unknown());

/** Parses JSON that may be wrapped in a code fence. Throws a SyntaxError. */
export function parseFencedJson(body: string): unknown {
  return JSON.parse(body.trim().replace(/^`{3,}\w*|`{3,}$/g, ''));
}

export function readFields(body: string, known: string[]): Fields {
  const { entries, text } = jsonFields(body, known) ?? elementFields(body, known);
  const valuesOf = (name: string): string[] =>
    entries.flatMap(([key, value]) => (key.toLowerCase() === name && value.trim() ? [value.trim()] : []));
  return { text: text.trim(), all: (...names) => names.map(valuesOf).find((values) => values.length > 0) ?? [] };
}

interface Parsed {
  entries: [name: string, value: string][];
  text: string;
}

function jsonFields(body: string, known: string[]): Parsed | null {
  try {
    const fields = Object.entries(JsonObject.parse(parseFencedJson(body)));
    if (!fields.some(([name]) => known.includes(name.toLowerCase()))) return null;
    const entries = fields.flatMap(([name, value]) => [value].flat().map((one): [string, string] => [name, show(one)]));
    return { entries, text: '' };
  } catch {
    return null;
  }
}

/** An option may be an object, such as `{label, description}`. */
function show(value: unknown): string {
  if (value === null) return '';
  if (typeof value !== 'object') return String(value);
  return Object.values(value)
    .filter((part) => typeof part === 'string')
    .join(': ');
}

function elementFields(body: string, known: string[]): Parsed {
  const entries: Parsed['entries'] = [];
  let text = body;
  for (const name of known) {
    text = text.replace(new RegExp(`<${name}(?:\\s[^<>]*)?>(.*?)(?:</${name}>|$)`, 'gis'), (_, value: string) => {
      entries.push([name, value]);
      return '';
    });
  }
  return { entries, text };
}
