import type { Access, Environment } from '@ralphd/contracts';
import type { AgentContext } from '../adapter.ts';
import { homeOf, hostsOf, pickVariables } from './environment.ts';
import { realPaths } from './paths.ts';

/** Who pays for a session, and what the CLI needs in order to use that account. */
export interface Account {
  /** A stable word. */
  payer: string;
  /** In words, with no secret. */
  description: string;
  /** `known`: a key or a provider is configured. `stored`: only the CLI can tell. */
  login: 'known' | 'stored' | 'missing';
  /** What mends a missing login, where the CLI's own login would not. */
  fix?: string;
  access: Partial<Access>;
}

/** A stray key in the user's shell must not take over from their subscription. */
export async function keyPays(
  { settings }: AgentContext,
  baseUrl: string | undefined,
  isLoggedIn: () => Promise<boolean>,
): Promise<boolean> {
  return Boolean(settings.useApiKey || baseUrl) || !(await isLoggedIn());
}

export function keyAccount(variable: string, access: Partial<Access>): Account {
  return { payer: 'api-key', description: `the key in ${variable}`, login: 'known', access };
}

export async function vertexAccount(env: Environment, baseUrl?: string): Promise<Account> {
  const region = env.CLOUD_ML_REGION ?? env.GOOGLE_CLOUD_LOCATION;
  const regions = [region, ...Object.values(pickVariables(env, [/^VERTEX_REGION_/]))].filter(Boolean);
  const api = ['aiplatform.googleapis.com', ...regions.map((name) => `${name}-aiplatform.googleapis.com`)];
  return {
    payer: 'vertex',
    description: 'your Google Cloud project, through Vertex AI',
    login: 'known',
    access: {
      hosts: [...hostsOf(baseUrl, api), 'oauth2.googleapis.com', 'sts.googleapis.com', 'www.googleapis.com'],
      env: pickVariables(env, [/^GOOGLE_(CLOUD_|APPLICATION_CREDENTIALS$)/, /^VERTEX_REGION_/, 'CLOUD_ML_REGION']),
      readable: await realPaths([
        env.GOOGLE_APPLICATION_CREDENTIALS || `${homeOf(env)}/.config/gcloud/application_default_credentials.json`,
      ]),
    },
  };
}
