import type { SettingsLayer } from '@ralphd/contracts';
import { camelCase, isPlainObject } from 'es-toolkit';
import { set } from 'es-toolkit/compat';
import { checkLayer, parseYaml } from './layer.ts';

// `.config/ralf/config.yaml`: the defaults of RALF's `run`, at the top or under `run` or `defaults`.

export const ralfConfigFile = '.config/ralf/config.yaml';

const settingOf: Record<string, string> = {
  language: 'language',
  model: 'model',
  adapter: 'adapter',
  sdkProvider: 'agent',
  maxBudgetUsd: 'maxBudgetUsd',
  autoCommit: 'autoMerge',
  enhancements: 'proposals',
  ...Object.fromEntries(
    ['codebase', 'focus', 'roles', 'roleBudget', 'director', 'sprints', 'blitz', 'cycles', 'fromBacklog'].map(
      (name) => [name, `sprint.${name}`],
    ),
  ),
};

const opposites: Record<string, string> = { noDirector: 'director', noEnhancements: 'enhancements' };

function entriesOf(value: unknown): [string, unknown][] {
  return isPlainObject(value) ? Object.entries(value).filter(([, inner]) => inner !== undefined) : [];
}

/** Keys that ralphd doesn't know are passed over, since the file is another tool's. */
export function ralfLayer(text: string): SettingsLayer {
  const { values: file } = parseYaml(ralfConfigFile, text);
  const values: Record<string, unknown> = {};
  for (const [key, value] of [file, file.defaults, file.run].flatMap(entriesOf)) {
    const name = camelCase(key);
    const setting = settingOf[opposites[name] ?? name];
    if (setting === undefined) continue;
    if (name === 'roles' && typeof value === 'string') set(values, setting, value.toLowerCase().split(/\s*,\s*/));
    else set(values, setting, name in opposites && typeof value === 'boolean' ? !value : value);
  }
  const models = Object.fromEntries(entriesOf(file.models));
  if (models.default !== undefined) values.model = models.default;
  for (const [role, model] of entriesOf(models.roles)) set(values, ['roles', role.toLowerCase(), 'model'], model);
  return checkLayer(values, () => ralfConfigFile);
}
