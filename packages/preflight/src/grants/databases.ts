import { namedVariables, type ProjectNeeds } from '../needs/project-needs.ts';
import type { Variables } from '../needs/variables.ts';

export interface Database {
  variable: string;
  /** The hosts through which its driver speaks HTTP. Empty where it needs a plain connection. */
  webHosts: string[];
}

/** The databases that the project's variables point at. */
export function databasesOf(needs: ProjectNeeds, variables: Variables): Database[] {
  return namedVariables(needs).flatMap(({ name }) => {
    const url = URL.parse(variables.get(name)?.value ?? '');
    if (!url || !/^(postgres(ql)?|mysql|mongodb(\+srv)?|rediss?):$/.test(url.protocol)) return [];
    const speaksHttp =
      /^[\w.-]+\.neon\.tech$/.test(url.hostname) && needs.dependencies.includes('@neondatabase/serverless');
    // Neon's driver opens websockets to the database's own host, and sends single queries to its region's.
    return [{ variable: name, webHosts: speaksHttp ? [url.hostname, url.hostname.replace(/^[^.]+/, 'api')] : [] }];
  });
}
