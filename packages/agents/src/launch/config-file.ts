import { readFileSync } from 'node:fs';
import type { z } from 'zod';

/** The part of a CLI's own config that ralphd needs. A missing or broken file gives none: the CLI reports that itself. */
export function readConfigFile<Config>(
  path: string,
  parse: (text: string) => unknown,
  schema: z.ZodType<Config>,
): Config | undefined {
  try {
    return schema.parse(parse(new TextDecoder().decode(readFileSync(path))));
  } catch {
    return undefined;
  }
}
