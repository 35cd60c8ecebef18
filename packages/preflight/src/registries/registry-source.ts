import type { Environment } from '@ralphd/contracts';
import { run } from '../host/run.ts';

/** What the user's own tools say, asked outside any project. */
export interface Registries {
  /** Web addresses and local paths from which packages come. */
  addresses: string[];
  /** The variables that give the same settings where the home folder is hidden. */
  env: Record<string, string | undefined>;
  caFile?: string;
}

export interface RegistrySource {
  /** A project uses this ecosystem if it has one of these files. */
  markers: string[];
  ask(env: Environment): Promise<Registries>;
  /** The variables that would override a setting in the project's own files, and so must stay unset. */
  yieldsTo?: { file: string; setting: RegExp; variables: string[] }[];
}

/** A tool's answer, or nothing where it is missing or fails. */
export async function ask(env: Environment, ...argv: string[]): Promise<string> {
  const { failure, stdout } = await run(argv, { env: { ...env, COREPACK_ENABLE_NETWORK: '0' }, timeoutMs: 10_000 });
  return failure ? '' : stdout.trim();
}
