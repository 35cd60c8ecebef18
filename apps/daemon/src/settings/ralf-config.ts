import type { SettingsLayer } from '@ralphd/contracts';
import { camelCase, isPlainObject } from 'es-toolkit';
import { set } from 'es-toolkit/compat';
import { checkLayer, parseYaml } from './layer.ts';

// `.config/ralf/config.yaml`: the defaults of RALF's `run`, at the top or under `run` or `defaults`.

export const ralfConfigFile = '.config/ralf/config.yaml';

const sprintKeys = [
  'codebase',
  'focus',
  'roles',
  'roleBudget',
  'director',
  'sprints',
  'blitz',
  'cycles',
  'fromBacklog',
];

const settingOf = new Map<string, string>([
  ...['language', 'model', 'adapter', 'maxBudgetUsd'].map((name) => [name, name] as const),
  ...sprintKeys.map((name) => [name, `sprint.${name}`] as const),
  ['sdkProvider', 'agent'],
  ['autoCommit', 'autoMerge'],
  ['enhancements', 'proposals'],
]);

const opposites = new Map([
  ['noDirector', 'director'],
  ['noEnhancements', 'enhancements'],
]);

interface Entry {
  /** In camelCase, however it was written. */
  name: string;
  /** Its keys, as they were written. */
  keys: string[];
  value: unknown;
}

function childrenOf({ keys, value }: Omit<Entry, 'name'>): Entry[] {
  return Object.entries(isPlainObject(value) ? value : {})
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) => ({ name: camelCase(key), keys: [...keys, key], value: inner }));
}

function inside(entries: Entry[], name: string): Entry[] {
  return entries.filter((entry) => entry.name === name).flatMap(childrenOf);
}

/** A list or a comma list. `all` is the default. */
function rolesIn(value: unknown): unknown {
  if (typeof value !== 'string' && !Array.isArray(value)) return value;
  const roles =
    String(value)
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return roles.join() === 'all' ? undefined : roles;
}

/** Keys that ralphd doesn't know are passed over, since the file is another tool's. */
export function ralfLayer(text: string): SettingsLayer {
  const file = parseYaml(ralfConfigFile, text);
  const layer: Record<string, unknown> = {};
  const take = (setting: string[], { keys }: Entry, value: unknown): void => {
    if (value === undefined) return;
    // One at a time, so that a fault names its own line.
    checkLayer(set({}, setting, value), () => file.placeOf(keys));
    set(layer, setting, value);
  };

  const top = childrenOf({ keys: [], value: file.values });
  for (const entry of [...top, ...inside(top, 'defaults'), ...inside(top, 'run')]) {
    const { name, value } = entry;
    const opposite = opposites.get(name);
    const setting = settingOf.get(opposite ?? name)?.split('.');
    if (setting === undefined) continue;
    if (name === 'roles') take(setting, entry, rolesIn(value));
    else take(setting, entry, opposite && typeof value === 'boolean' ? !value : value);
  }
  const models = inside(top, 'models');
  for (const entry of models) if (entry.name === 'default') take(['model'], entry, entry.value);
  for (const entry of inside(models, 'roles'))
    take(['roles', String(entry.keys.at(-1)).toLowerCase(), 'model'], entry, entry.value);
  return layer as SettingsLayer;
}
