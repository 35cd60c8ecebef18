import { join } from 'node:path';
import { combineAccess, type Environment } from '@ralphd/contracts';
import { z } from 'zod';
import type { AgentContext } from '../adapter.ts';
import { type Account, keyAccount, keyPays, vertexAccount } from '../launch/account.ts';
import { readConfigFile } from '../launch/config-file.ts';
import { homeOf, hostsOf, isOn, pickVariables } from '../launch/environment.ts';
import { realPaths } from '../launch/paths.ts';
import { keychainAccess } from '../launch/state-folder.ts';

const UserSettings = z.object({
  env: z.record(z.string(), z.coerce.string()).optional(),
  apiKeyHelper: z.string().optional(),
});

const keyVariables = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'];

export function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
}

export async function account(context: AgentContext, isLoggedIn: () => Promise<boolean>): Promise<Account> {
  const settings = readConfigFile(join(configFolder(context.env), 'settings.json'), JSON.parse, UserSettings);
  // The CLI sets the variables of its settings over those that it is given.
  const env = { ...context.env, ...settings?.env };
  if (isOn(env.CLAUDE_CODE_USE_BEDROCK)) return bedrock(env);
  if (isOn(env.CLAUDE_CODE_USE_VERTEX)) return vertex(env);
  if (isOn(env.CLAUDE_CODE_USE_FOUNDRY)) return foundry(env);

  const hosts = hostsOf(env.ANTHROPIC_BASE_URL, ['api.anthropic.com']);
  if (settings?.apiKeyHelper || keyVariables.some((name) => settings?.env?.[name])) {
    return keyAccount("Claude Code's settings.json", { hosts });
  }
  const key = keyVariables.find((name) => env[name]);
  const token = pickVariables(env, ['CLAUDE_CODE_OAUTH_TOKEN']);
  const hasToken = Boolean(token.CLAUDE_CODE_OAUTH_TOKEN);
  if (key && (await keyPays(context, env.ANTHROPIC_BASE_URL, async () => hasToken || isLoggedIn()))) {
    return keyAccount(key, { hosts, env: pickVariables(env, keyVariables) });
  }
  const loginHosts = ['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', 'claude.ai'];
  return {
    payer: 'subscription',
    description: 'your Claude subscription',
    login: hasToken ? 'known' : 'stored',
    access: hasToken ? { hosts, env: token } : { ...keychainAccess(env), hosts: [...hosts, ...loginHosts] },
  };
}

async function bedrock(env: Environment): Promise<Account> {
  const region = env.AWS_REGION ?? env.AWS_DEFAULT_REGION ?? 'us-east-1';
  const host = (service: string): string => `${service}.${region}.amazonaws.com`;
  const api = hostsOf(env.ANTHROPIC_BEDROCK_BASE_URL, ['bedrock-runtime', 'bedrock'].map(host));
  const needsProfile = !env.AWS_BEARER_TOKEN_BEDROCK && !env.AWS_ACCESS_KEY_ID;
  const profileFiles = [join(homeOf(env), '.aws'), env.AWS_CONFIG_FILE, env.AWS_SHARED_CREDENTIALS_FILE];
  const credentials = env.AWS_BEARER_TOKEN_BEDROCK ? /^AWS_(BEARER_TOKEN_BEDROCK|(DEFAULT_)?REGION)$/ : /^AWS_/;
  return {
    payer: 'bedrock',
    description: 'your AWS account, through Bedrock',
    login: 'known',
    access: {
      hosts: [...api, ...(needsProfile ? ['sts', 'oidc', 'portal.sso'].map(host) : [])],
      env: pickVariables(env, [credentials, /^(ANTHROPIC|CLAUDE_CODE_(USE|SKIP))_BEDROCK/]),
      readable: needsProfile ? await realPaths(profileFiles.filter((path) => path !== undefined)) : [],
    },
  };
}

async function vertex(env: Environment): Promise<Account> {
  const google = await vertexAccount(env, env.ANTHROPIC_VERTEX_BASE_URL);
  const own = pickVariables(env, [/^(ANTHROPIC|CLAUDE_CODE_(USE|SKIP))_VERTEX/]);
  return { ...google, access: combineAccess(google.access, { env: own }) };
}

function foundry(env: Environment): Account {
  return {
    payer: 'foundry',
    description: 'your Azure subscription, through Foundry',
    login: 'known',
    access: {
      hosts: hostsOf(env.ANTHROPIC_FOUNDRY_BASE_URL, [`${env.ANTHROPIC_FOUNDRY_RESOURCE}.services.ai.azure.com`]),
      env: pickVariables(env, [/^(ANTHROPIC|CLAUDE_CODE_(USE|SKIP))_FOUNDRY/]),
    },
  };
}
