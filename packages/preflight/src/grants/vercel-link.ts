import type { Environment } from '@ralphd/contracts';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { readText } from '../host/files.ts';
import { type Variables, valuesOf } from '../needs/variables.ts';

const Link = z.object({ projectId: z.string(), orgId: z.string() });

/** `.vercel` is ignored by git, so no lane has it. Its CLI takes the same two ids, which are no secret, as variables. */
export function linkVariables(projectDir: string, variables: Variables): Environment {
  const { data } = Link.safeParse(parse(readText(projectDir, '.vercel/project.json') ?? ''));
  const linked: Environment = data ? { VERCEL_PROJECT_ID: data.projectId, VERCEL_ORG_ID: data.orgId } : {};
  return { ...linked, ...valuesOf(variables, ['VERCEL_PROJECT_ID', 'VERCEL_ORG_ID']) };
}
