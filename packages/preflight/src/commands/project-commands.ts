import type { Check } from '@ralphd/contracts';

export interface ProjectCommands {
  checks: Check[];
  /** Installs dependencies. It runs again when one of `inputs` changes. */
  setup: { command: string; inputs: string[] } | null;
  /** Serves the web app on `$PORT`. */
  dev: string | null;
}

export const noCommands: ProjectCommands = { checks: [], setup: null, dev: null };

export function check(name: string, command: string, formats = false): Check {
  return { name, command, formats };
}
