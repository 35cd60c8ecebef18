import { createHash } from 'node:crypto';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Access } from '@ralphd/contracts';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { AgentContext } from '../adapter.ts';
import { readConfigFile } from '../launch/config-file.ts';
import { linkInto } from '../launch/link-into.ts';
import { mcpSettings } from '../launch/mcp-servers.ts';
import { sharedSkillsAccess, stateAccess } from '../launch/state-folder.ts';
import { authMethod, geminiHome } from './account.ts';
import { thinkingOverrides } from './thinking.ts';

const Section = z.looseObject({}).optional();
const UserSettings = z.looseObject({
  general: Section,
  privacy: Section,
  mcpServers: Section,
  security: z.looseObject({ auth: Section }).optional(),
  modelConfigs: z.looseObject({ customOverrides: z.array(z.unknown()).optional() }).optional(),
});

const logins = ['oauth_creds.json', 'gemini-credentials.json'];
const linked = ['GEMINI.md', '.env', 'extensions', 'skills', 'commands', 'agents', 'policies', 'hooks'];

const unshared = /^(ralphd|tmp|history|projects|antigravity|\.cache)|oauth-tokens/;

/** Each project and each set of MCP servers has a home of its own, so that none gets another's sessions or servers. */
function homeName({ confinedProject, mcpServers = [] }: AgentContext): string {
  const key = JSON.stringify([confinedProject, mcpServers]);
  return `ralphd/${createHash('sha256').update(key).digest('hex').slice(0, 12)}`;
}

/**
 * Gemini has no flag for a session's settings. So sessions get a home of their own, which holds the user's settings
 * with ours added, and links to the rest of theirs.
 */
export function sessionHome(context: AgentContext): string {
  return join(geminiHome(context.env), '.gemini', homeName(context));
}

export async function folders(context: AgentContext): Promise<Partial<Access>[]> {
  const { env } = context;
  const userFolder = join(geminiHome(env), '.gemini');
  const folder = join(sessionHome(context), '.gemini');
  linkInto(folder, userFolder, [...logins, ...linked, 'trusted_hooks.json', 'acknowledgments']);
  linkInto(sessionHome(context), geminiHome(env), ['.agents']);
  // Another lane's CLI may be reading it.
  const draft = join(folder, `settings.${process.pid}.json`);
  writeFileSync(draft, JSON.stringify(sessionSettings(context, userFolder), null, 2), { mode: 0o600 });
  renameSync(draft, join(folder, 'settings.json'));
  const state = `${homeName(context)}/.cache/.gemini`;
  const settings = ['settings.json', ...linked, `${state}/tmp/bin`];
  return [
    await stateAccess(userFolder, { state: [state], files: logins, settings, unshared }, env),
    await sharedSkillsAccess(env),
    { readable: [sessionHome(context)] },
  ];
}

function sessionSettings(context: AgentContext, userFolder: string): object {
  const user = readConfigFile(join(userFolder, 'settings.json'), parse, UserSettings) ?? {};
  const customOverrides = [...(user.modelConfigs?.customOverrides ?? []), ...thinkingOverrides];
  return {
    ...user,
    mcpServers: { ...user.mcpServers, ...mcpSettings(context.mcpServers ?? []) },
    // Retries show only on stderr, so a long run of them would look like a hang. The loop backs off instead.
    general: { maxAttempts: 3, ...user.general, enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { ...user.privacy, usageStatisticsEnabled: false },
    // So that a key in the project's .env can't change who pays.
    security: { ...user.security, auth: { ...user.security?.auth, selectedType: authMethod(context) } },
    modelConfigs: { ...user.modelConfigs, customOverrides },
  };
}
