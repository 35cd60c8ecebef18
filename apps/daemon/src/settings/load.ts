import { join } from 'node:path';
import { type Grant, Settings, type SettingsLayer } from '@ralphd/contracts';
import { attempt, mergeWith } from 'es-toolkit';
import { CheckoutFiles } from './checkout-files.ts';
import { checkLayer, type Layer, yamlLayer } from './layer.ts';
import { ralfConfigFile, ralfLayer } from './ralf-config.ts';
import { ralphEnvFile, ralphEnvLayer } from './ralph-env.ts';
import { withoutWidenings } from './widenings.ts';

export const settingsFile = 'ralphd.yaml';

/** The project's files, weakest first. */
const projectFiles: [path: string, read: (text: string) => SettingsLayer | null][] = [
  [ralfConfigFile, ralfLayer],
  [ralphEnvFile, ralphEnvLayer],
  [settingsFile, (text) => yamlLayer(settingsFile, text)],
];

export function userSettingsPath(home: string): string {
  return join(home, 'config.yaml');
}

export interface LoadedSettings {
  settings: Settings;
  /** Weakest first, as they apply. */
  layers: Layer[];
  /** What the repository asks for and the user has yet to approve. It isn't in `settings`. */
  pending: Grant[];
}

/** `files` must name the user's own `config.yaml`, which lies outside the project. */
export function loadSettings(
  home: string,
  files: CheckoutFiles,
  flags: SettingsLayer,
  approved: ReadonlySet<string>,
): LoadedSettings {
  const user = userLayer(home, files);
  const given: Layer = { source: 'flags', values: checkLayer(flags, () => 'The flags') };
  const unsandboxed = (given.values.sandbox ?? user.values.sandbox) === 'none';
  const pending: Grant[] = [];
  const project = projectFiles.flatMap(([source, read]): Layer[] => {
    const text = files.text(source);
    const layer = text === null ? null : read(text);
    if (layer === null) return [];
    if (given.values.sandbox !== undefined) delete layer.sandbox;
    const narrowed = withoutWidenings(layer, files, approved, unsandboxed);
    pending.push(...narrowed.pending);
    return [{ source, values: narrowed.values }];
  });
  const layers = [user, ...project, given];
  return { settings: Settings.parse(layers.map(({ values }) => values).reduce(overlay, {})), layers, pending };
}

/** The daemon's own settings, which belong to no project. */
function loadUserSettings(home: string): Settings {
  return Settings.parse(userLayer(home, new CheckoutFiles(home, home, [userSettingsPath(home)])).values);
}

/** More names for the dashboard. A tunnel prints its address as a URL, so that is taken too. */
export function loadAllowedHosts(home: string): string[] {
  // A bad edit to config.yaml is reported where a loop reads it; here it only means no extra names.
  const names = attempt(() => loadUserSettings(home).allowedHosts)[1] ?? [];
  return names.map((name) => name.toLowerCase().replace(/^https?:\/\/|\/.*$/g, ''));
}

function userLayer(home: string, files: CheckoutFiles): Layer {
  const path = userSettingsPath(home);
  return { source: 'config.yaml', values: yamlLayer(path, files.text(path) ?? '') };
}

/** Groups of settings merge; a list replaces the one below it. */
export function overlay(below: SettingsLayer, above: SettingsLayer): SettingsLayer {
  const changesAgent = above.agent !== undefined && below.agent !== undefined && above.agent !== below.agent;
  const kept = changesAgent || above.tier !== undefined ? { ...below, model: undefined } : below;
  return mergeWith(structuredClone(kept), structuredClone(above), (_, value: unknown) =>
    Array.isArray(value) ? value : undefined,
  );
}
