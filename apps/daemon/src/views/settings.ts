import { describeError, type ProjectSettings, Settings } from '@ralphd/contracts';
import { get } from 'es-toolkit/compat';
import { z } from 'zod';
import type { Services } from '../services.ts';
import { type LoadedSettings, loadSettings, settingsFile } from '../settings/load.ts';
import type { Site } from '../workplace/site.ts';

/** Each setting by its dotted name, with what the schema says of it. */
function settingDescriptions(schema: z.ZodObject = Settings, prefix = ''): { key: string; description: string }[] {
  return Object.entries<z.ZodType>(schema.shape).flatMap(([name, field]) => {
    const group = field instanceof z.ZodPrefault ? field.unwrap() : null;
    return group instanceof z.ZodObject
      ? settingDescriptions(group, `${name}.`)
      : [{ key: prefix + name, description: field.description ?? '' }];
  });
}

export function settingsView({ store, folders }: Services, site: Site): ProjectSettings {
  const files = site.checkoutFiles();
  let loaded: LoadedSettings = { settings: Settings.parse({}), layers: [], pending: [] };
  let problem: string | null = null;
  try {
    loaded = loadSettings(folders.home, files, {}, store.projects.approved(site.project.id));
  } catch (error) {
    problem = describeError(error);
  }
  if (loaded.pending.length > 0)
    problem = `Not applied until you approve it in preflight: ${loaded.pending.map(({ title }) => title).join('; ')}.`;
  const values = settingDescriptions().map(({ key, description }) => ({
    key,
    description,
    value: get(loaded.settings, key) ?? null,
    source: loaded.layers.findLast((layer) => get(layer.values, key) !== undefined)?.source ?? 'default',
  }));
  return { values, file: files.text(settingsFile), problem, approved: store.projects.grants(site.project.id) };
}
