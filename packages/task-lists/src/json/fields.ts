import { type Field, fieldNamed } from '../field-names.ts';
import { isObject, type JsonObject } from './json-document.ts';

/** The object's keys for a field, the best name first. */
export function keysOf(object: JsonObject, field: Field): string[] {
  const keys: string[] = [];
  for (const key in object) if (fieldNamed(key)?.meaning === field) keys.push(key);
  return keys.length < 2 ? keys : keys.sort((a, b) => (fieldNamed(a)?.rank ?? 0) - (fieldNamed(b)?.rank ?? 0));
}

export function fieldValue(object: JsonObject, field: Field): unknown {
  const [key] = keysOf(object, field);
  return key === undefined ? undefined : object[key];
}

export function scalarText(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined;
}

/** Any value as text for an agent. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join('\n');
  if (!isObject(value)) return String(value ?? '');
  return textOf(Object.entries(value).map(([key, child]) => labelled(key, child)));
}

export function labelled(label: string, value: unknown): string {
  const text = textOf(value);
  return text && `${label}:${text.includes('\n') ? `\n${text.replace(/^/gm, '  ')}` : ` ${text}`}`;
}

/** A step or a criterion, without its number and its own status, which real lists don't keep current. */
function itemText(item: unknown): string {
  if (!isObject(item)) return textOf(item);
  const parts = Object.entries(item).map(([key, value]) => {
    const field = fieldNamed(key)?.meaning;
    if (field === 'id' || field === 'status' || (key === 'step' && typeof value === 'number')) return '';
    return field === 'title' || field === 'description' || key === 'step' ? value : labelled(key, value);
  });
  return textOf(parts);
}

/** An array's items, or a string's lines. */
export function itemsOf(value: unknown): string[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.map(itemText).filter(Boolean);
  const lines = isObject(value)
    ? Object.entries(value).map(([key, child]) => labelled(key, child))
    : textOf(value).split('\n');
  return lines.map((line) => line.trim().replace(/^[-*] /, '')).filter(Boolean);
}

/** The tasks that a dependency field names, as it spells them. */
export function referencesOf(value: unknown, references: string[] = []): string[] {
  if (Array.isArray(value)) for (const item of value) referencesOf(item, references);
  const text = scalarText(isObject(value) ? (fieldValue(value, 'id') ?? fieldValue(value, 'title')) : value);
  if (text !== undefined) references.push(text);
  return references;
}
