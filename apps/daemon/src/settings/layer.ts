import { Settings, type SettingsLayer, UserError } from '@ralphd/contracts';
import { camelCase } from 'es-toolkit';
import { closest } from 'fastest-levenshtein';
import { type Document, isMap, isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';

/** One source of settings. */
export interface Layer {
  source: string;
  values: SettingsLayer;
}

const largestSettingsFile = 1 << 20;

export interface YamlFile {
  values: Record<string, unknown>;
  /** The file's name, with the line of a value where it can be found. */
  placeOf(path: PropertyKey[]): string;
}

export function parseYaml(name: string, text: string): YamlFile {
  if (text.length > largestSettingsFile)
    throw new UserError(`${name} is larger than the limit of 1 MB.`, 'Shorten it.');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const place = (offset: number): string => `${name}:${lineCounter.linePos(offset).line}`;
  const [fault] = document.errors;
  if (fault) {
    const fix = text.includes('\u00A0')
      ? 'Mend the YAML there, and make its no-break spaces plain ones.'
      : 'Mend the YAML there.';
    throw new UserError(`${place(fault.pos[0])}: ${fault.message}.`, fix);
  }
  return {
    values: mappingOf(name, document),
    placeOf(path) {
      // A group's value begins on the line after its key.
      const parent = document.getIn(path.slice(0, -1), true);
      const pair = isMap(parent) && parent.items.find(({ key }) => String(key) === String(path.at(-1)));
      const node = pair ? pair.key : (document.getIn(path, true) ?? parent);
      return isNode(node) && node.range ? place(node.range[0]) : name;
    },
  };
}

function mappingOf(name: string, document: Document): Record<string, unknown> {
  let values: unknown;
  try {
    // A key with nothing after it, as when all its children are commented out, sets nothing.
    values = document.toJS({ reviver: (_, value) => value ?? undefined }) ?? {};
  } catch (error) {
    throw new UserError(`${name} can't be read: ${(error as Error).message}.`, 'Write its values out plainly.');
  }
  if (typeof values === 'object' && !Array.isArray(values)) return values as Record<string, unknown>;
  throw new UserError(`${name} must hold lines of \`setting: value\`.`, 'Run `ralphd init --force` for an example.');
}

/** Refuses a layer with its first fault. `placeOf` says where a setting was written. */
export function checkLayer(values: unknown, placeOf: (path: PropertyKey[]) => string): SettingsLayer {
  const [first] = Settings.safeParse(values, { reportInput: true }).error?.issues ?? [];
  if (!first) return values as SettingsLayer;
  const issue = plainestOf(first);
  if (issue.code === 'unrecognized_keys') {
    const path = [...issue.path, issue.keys[0] ?? ''];
    throw new UserError(`${placeOf(path)}: there is no setting \`${path.join('.')}\`.`, suggestName(path));
  }
  const message = issue.message.replace(/^Invalid (input|option): /, '');
  throw new UserError(
    `${placeOf(issue.path)}: \`${issue.path.join('.')}\` is not valid: ${message}.`,
    suggestValue(issue),
  );
}

/** Where a value may take several forms, a misspelt key in one of them is the likeliest fault. */
function plainestOf(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const inner = issue.code === 'invalid_union' && issue.errors.flat().find(({ code }) => code === 'unrecognized_keys');
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

function suggestName(path: PropertyKey[]): string {
  const [group, name] = [path.slice(0, -1), camelCase(String(path.at(-1)))];
  const names = namesAt(Settings, group);
  const holder = names.includes(name)
    ? undefined
    : names.find((key) => namesAt(Settings, [...group, key]).includes(name));
  if (holder) return `Did you mean \`${[...group, holder, name].join('.')}\`?`;
  return names.length > 0 ? `Did you mean \`${[...group, closest(name, names)].join('.')}\`?` : 'Remove it.';
}

function suggestValue(issue: z.core.$ZodIssue): string {
  const expected = issue.code === 'invalid_type' ? issue.expected : null;
  if (expected === 'boolean') return 'Write `true` or `false`.';
  if (typeof issue.input === 'string') {
    if (expected === 'array') return `Write a list, such as \`[${issue.input}]\`.`;
    if (issue.code === 'invalid_value')
      return `Did you mean \`${closest(issue.input.toLowerCase(), issue.values.map(String))}\`?`;
  }
  return 'Correct it; docs/settings.md lists every setting.';
}

function namesAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const [key, ...rest] = path;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
    return namesAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => namesAt(option, path));
  if (schema instanceof z.ZodArray) return namesAt(schema.element, rest);
  if (schema instanceof z.ZodRecord) {
    if (key !== undefined) return namesAt(schema.valueType, rest);
    return schema.keyType instanceof z.ZodEnum ? schema.keyType.options.map(String) : [];
  }
  if (!(schema instanceof z.ZodObject)) return [];
  return key === undefined ? Object.keys(schema.shape) : namesAt(schema.shape[String(key)], rest);
}

export function yamlLayer(name: string, text: string): SettingsLayer {
  const { values, placeOf } = parseYaml(name, text);
  return checkLayer(values, placeOf);
}
