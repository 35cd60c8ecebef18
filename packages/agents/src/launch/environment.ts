import { homedir } from 'node:os';
import type { Environment } from '@ralphd/contracts';

export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

/** The variables that are set and have one of these names. */
export function pickVariables(env: Environment, names: readonly (string | RegExp)[]): Environment {
  const wanted = (name: string): boolean => names.some((it) => (typeof it === 'string' ? it === name : it.test(name)));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value && wanted(name)));
}

export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value ?? '');
}

/** A base URL as an entry of the network allow-list, or the usual hosts when there is none. */
export function hostsOf(baseUrl: string | undefined, usual: string[] = []): string[] {
  return baseUrl && URL.canParse(baseUrl) ? [new URL(baseUrl).host] : usual;
}
