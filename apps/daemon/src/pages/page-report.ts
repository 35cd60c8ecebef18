import { z } from 'zod';

export interface PageCheckRequest {
  dev: string;
  pages: string[];
  /** A 404 is a fault only on these: an API may well have nothing at `/`. */
  mustExist: string[];
  browser: string;
  /** The folder of playwright-core. */
  playwright: string;
  reportFile: string;
}

/** It is written inside the sandbox, so it is outside data. */
export const PageReport = z.object({ path: z.string(), faults: z.array(z.string()), image: z.base64().nullable() });
export type PageReport = z.infer<typeof PageReport>;
