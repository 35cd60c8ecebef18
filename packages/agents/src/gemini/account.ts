import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { combineAccess, type Environment } from '@ralphd/contracts';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { AgentContext } from '../adapter.ts';
import { type Account, keyAccount, vertexAccount } from '../launch/account.ts';
import { readConfigFile } from '../launch/config-file.ts';
import { homeOf, hostsOf, isOn, pickVariables } from '../launch/environment.ts';
import { keychainAccess } from '../launch/state-folder.ts';

const UserSettings = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });

export function geminiHome(env: Environment): string {
  return env.GEMINI_CLI_HOME || homeOf(env);
}

/** The user's environment over the `.env` file that the CLI would load from their home folder. */
function withHomeVariables(env: Environment): Environment {
  const read = (name: string): Environment | undefined =>
    readConfigFile(join(geminiHome(env), name), parseEnv, z.record(z.string(), z.string()));
  return { ...(read('.gemini/.env') ?? read('.env')), ...env };
}

function selectedMethod(env: Environment): string | undefined {
  return readConfigFile(join(geminiHome(env), '.gemini/settings.json'), parse, UserSettings)?.security.auth
    .selectedType;
}

function hasLoginFile(env: Environment): boolean {
  return existsSync(join(geminiHome(env), '.gemini/oauth_creds.json'));
}

/** The way to log in, by the CLI's name for it. */
export function authMethod(context: AgentContext): string {
  const env = withHomeVariables(context.env);
  if (env.GEMINI_API_KEY && (context.settings.useApiKey || env.GOOGLE_GEMINI_BASE_URL)) return 'gemini-api-key';
  const selected = selectedMethod(env);
  if (selected) return selected;
  if (isOn(env.GOOGLE_GENAI_USE_VERTEXAI)) return 'vertex-ai';
  const hasLogin = isOn(env.GOOGLE_GENAI_USE_GCA) || hasLoginFile(env);
  return env.GEMINI_API_KEY && !hasLogin ? 'gemini-api-key' : 'oauth-personal';
}

export async function account(context: AgentContext): Promise<Account> {
  const env = withHomeVariables(context.env);
  const method = authMethod(context);
  if (method === 'vertex-ai') {
    const google = await vertexAccount(env, env.GOOGLE_VERTEX_BASE_URL);
    const own = pickVariables(env, ['GOOGLE_API_KEY', 'GOOGLE_GENAI_USE_VERTEXAI', 'GOOGLE_VERTEX_BASE_URL']);
    return { ...google, access: combineAccess(google.access, { env: own }) };
  }
  // The CLI has no status command, and only the CLI can look into the keychain.
  const mayBeStored =
    selectedMethod(env) === method &&
    (process.platform === 'darwin' || existsSync(join(geminiHome(env), '.gemini/gemini-credentials.json')));
  if (method === 'gemini-api-key') {
    const access = {
      ...(!env.GEMINI_API_KEY && keychainAccess(env)),
      hosts: hostsOf(env.GOOGLE_GEMINI_BASE_URL, ['generativelanguage.googleapis.com']),
      env: pickVariables(env, ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL']),
    };
    if (env.GEMINI_API_KEY) return keyAccount('GEMINI_API_KEY', access);
    const login = mayBeStored ? 'known' : 'missing';
    return { ...keyAccount("Gemini CLI's own store", access), login, fix: 'export GEMINI_API_KEY=YOUR_KEY' };
  }
  const api = hostsOf(env.CODE_ASSIST_ENDPOINT, ['cloudcode-pa.googleapis.com']);
  return {
    payer: 'subscription',
    description: 'your Google account',
    login: hasLoginFile(env) || mayBeStored ? 'known' : 'missing',
    access: {
      ...keychainAccess(env),
      hosts: [...api, 'oauth2.googleapis.com', 'www.googleapis.com'],
      env: pickVariables(env, [/^GOOGLE_CLOUD_PROJECT(_ID)?$/, 'CODE_ASSIST_ENDPOINT']),
    },
  };
}
