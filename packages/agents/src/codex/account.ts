import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { AgentContext } from '../adapter.ts';
import { type Account, keyAccount, keyPays } from '../launch/account.ts';
import { readConfigFile } from '../launch/config-file.ts';
import { homeOf, hostsOf, pickVariables } from '../launch/environment.ts';
import { keychainAccess } from '../launch/state-folder.ts';

const Provider = z.object({
  base_url: z.string().optional(),
  env_key: z.string().optional(),
  env_http_headers: z.record(z.string(), z.string()).default({}),
  requires_openai_auth: z.boolean().optional(),
});

const Config = z.object({
  model: z.string().optional(),
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), Provider).optional(),
  openai_base_url: z.string().optional(),
  chatgpt_base_url: z.string().optional(),
  cli_auth_credentials_store: z.string().optional(),
});

const StoredKey = z.object({ OPENAI_API_KEY: z.string(), tokens: z.null().optional() });

export function codexFolder(env: Environment): string {
  return env.CODEX_HOME || join(homeOf(env), '.codex');
}

export function readConfig(env: Environment): z.infer<typeof Config> {
  return readConfigFile(join(codexFolder(env), 'config.toml'), parse, Config) ?? {};
}

export function usesKeychain(env: Environment): boolean {
  return /keyring|auto/.test(readConfig(env).cli_auth_credentials_store ?? '');
}

export async function account(context: AgentContext, isLoggedIn: () => Promise<boolean>): Promise<Account> {
  const { env } = context;
  const config = readConfig(env);
  const provider = config.model_providers?.[config.model_provider ?? ''];
  if (provider && !provider.requires_openai_auth) return providerAccount(`${config.model_provider}`, provider, env);

  const baseUrl = provider?.base_url ?? config.openai_base_url ?? env.OPENAI_BASE_URL;
  const hosts = hostsOf(baseUrl, ['api.openai.com']);
  const [variable, key] = Object.entries(pickVariables(env, ['CODEX_API_KEY', 'OPENAI_API_KEY'])).sort()[0] ?? [];
  if (variable && key && (await keyPays(context, baseUrl, isLoggedIn))) {
    // `codex exec` reads only this name.
    return keyAccount(variable, { hosts, env: { CODEX_API_KEY: key } });
  }
  if (readConfigFile(join(codexFolder(env), 'auth.json'), JSON.parse, StoredKey)) {
    return { ...keyAccount("Codex's own login", { hosts }), payer: 'stored-key' };
  }
  return {
    payer: 'subscription',
    description: 'your ChatGPT plan',
    login: 'stored',
    access: {
      ...(usesKeychain(env) && keychainAccess(env)),
      hosts: [...hosts, ...hostsOf(config.chatgpt_base_url, ['chatgpt.com']), 'auth.openai.com'],
    },
  };
}

function providerAccount(name: string, provider: z.infer<typeof Provider>, env: Environment): Account {
  const { base_url: baseUrl, env_key: key, env_http_headers: headers } = provider;
  return {
    payer: `provider:${name}`,
    description: `the provider "${name}" in Codex's config.toml${key ? `, with the key in ${key}` : ''}`,
    login: key && !env[key] ? 'missing' : 'known',
    ...(key && { fix: `export ${key}=YOUR_KEY` }),
    access: {
      hosts: hostsOf(baseUrl, ['api.openai.com']),
      env: pickVariables(env, [key ?? '', ...Object.values(headers)]),
    },
  };
}
