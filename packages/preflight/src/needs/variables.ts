import type { Environment } from '@ralphd/contracts';
import { parse } from 'dotenv';
import { readText } from '../host/files.ts';

/** In the order in which Next.js reads them in development: the first that sets a variable wins. */
export const envFiles = ['.env.development.local', '.env.local', '.env.development', '.env'];

interface Variable {
  value: string;
  /** The `.env` files that give it this value. */
  files: string[];
  /** Those that give it another one, which is overridden. */
  overridden: string[];
  /** It was built from other variables, so it may hold any of their secrets. */
  isExpanded: boolean;
}
export type Variables = ReadonlyMap<string, Variable>;

export function readEnvFile(projectDir: string, file: string): Environment {
  return parse(readText(projectDir, file) ?? '');
}

/** What the app would see in the checkout: the environment, over its `.env` files. */
export function readVariables(projectDir: string, env: Environment): Variables {
  const layers = envFiles.map((file) => ({ file, values: readEnvFile(projectDir, file) }));
  const written: Environment = Object.assign({}, ...layers.map(({ values }) => values).reverse());
  const all = { ...written, ...env };
  return new Map(
    Object.entries(all).map(([name, raw]) => {
      const value = name in env ? raw : expand(raw, all);
      const files = layers.filter(({ values }) => values[name] === raw).map(({ file }) => file);
      const overridden = layers.filter(({ values }) => values[name] && values[name] !== raw).map(({ file }) => file);
      return [name, { value, files, overridden, isExpanded: value !== raw }];
    }),
  );
}

/** Fills in `$A`, `${A}` and `${A:-default}`. dotenv-expand hangs or throws where variables refer to each other. */
function expand(text: string, all: Environment, depth = 3): string {
  return text.replace(
    /\\\$|\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}/g,
    (match, bare?: string, braced?: string, fallback = '') => {
      if (match === '\\$') return '$';
      const value = all[bare ?? braced ?? ''];
      if (typeof value !== 'string' || value === '') return fallback;
      return depth > 1 ? expand(value, all, depth - 1) : value;
    },
  );
}

/** The values of `names`, from the environment or the checkout's `.env` files. */
export function variableValues(projectDir: string, env: Environment, names: string[]): Environment {
  return valuesOf(readVariables(projectDir, env), names);
}

export function valuesOf(variables: Variables, names: string[]): Environment {
  return Object.fromEntries(
    names.flatMap((name) => (variables.has(name) ? [[name, variables.get(name)?.value ?? '']] : [])),
  );
}
