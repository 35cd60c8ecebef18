import type { SettingsLayer } from '@ralphd/contracts';
import { linesOf } from '../text/format.ts';
import { type Flag, type FlagName, type FlagValues, flagTable } from './flag-table.ts';

const itemsOf = (text: string): string[] => linesOf(text.replaceAll(',', '\n'));

const readers: Record<Flag['kind'], (text: string) => unknown> = {
  text: String,
  count: Number,
  amount: Number,
  list: itemsOf,
  lines: linesOf,
  on: () => true,
  off: () => false,
};

function given(values: FlagValues): [FlagName, string][] {
  return (Object.keys(flagTable) as FlagName[])
    .map((name): [FlagName, string] => [name, values[name]?.trim() ?? ''])
    .filter(([, text]) => text !== '');
}

/** The daemon judges the values, so that the form and the terminal refuse the same things in the same words. */
export function toFlags(values: FlagValues): SettingsLayer {
  const flags: Record<string, unknown> = {};
  for (const [name, text] of given(values)) {
    const value = readers[flagTable[name].kind](text);
    const [key = name, inner] = name.split('.');
    flags[key] = inner ? { ...(flags[key] as object), [inner]: value } : value;
  }
  return flags;
}

export function toArguments(values: FlagValues): string[] {
  return given(values).flatMap(([name, text]) => {
    const { option, kind } = flagTable[name];
    if (kind === 'on' || kind === 'off') return [option];
    if (kind === 'lines') return linesOf(text).flatMap((line) => [option, line]);
    return [option, kind === 'list' ? itemsOf(text).join(',') : text];
  });
}
