import { Settings, type SettingsLayer, UserError } from '@ralphd/contracts';
import { closest } from 'fastest-levenshtein';
import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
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
  if (fault) throw new UserError(`${place(fault.pos[0])}: ${fault.message}.`, 'Mend the YAML there.');
  return {
    values: mappingOf(name, document),
    placeOf(path) {
      const node = document.getIn(path, true);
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
  const [issue] = Settings.safeParse(values).error?.issues ?? [];
  if (!issue) return values as SettingsLayer;
  if (issue.code !== 'unrecognized_keys') {
    const message = issue.message.replace(/^Invalid (input|option): /, '');
    throw new UserError(
      `${placeOf(issue.path)}: \`${issue.path.join('.')}\` is not valid: ${message}.`,
      'Correct it; docs/settings.md lists every setting.',
    );
  }
  const path = [...issue.path, issue.keys[0] ?? ''];
  const nearest = closest(String(path.at(-1)), namesAt(Settings, issue.path));
  const fix = nearest ? `Did you mean \`${[...issue.path, nearest].join('.')}\`?` : 'Remove it.';
  throw new UserError(`${placeOf(path)}: there is no setting \`${path.join('.')}\`.`, fix);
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
