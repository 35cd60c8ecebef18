import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Access } from '@ralphd/contracts';
import type { AgentContext } from '../adapter.ts';
import { homeOf } from '../launch/environment.ts';
import { stateAccess } from '../launch/state-folder.ts';
import { configFolder } from './account.ts';

const settings = [
  'settings.json',
  'settings.local.json',
  'CLAUDE.md',
  'rules',
  'hooks',
  'plugins',
  'skills',
  'commands',
  'agents',
  'output-styles',
  'shell-snapshots',
  'session-env',
];

/** It refreshes a login only while it holds these. */
const locks = ['.oauth_refresh.lock', '.oauth_refresh.lock.owner', '.storage-write.lock'];

const unshared =
  /\.lock|^(history|file-history|projects|session|shell-snapshots|backups|debug|ide|paste-cache|plans|tasks|teams|todos|transcripts|agent-memory|image-cache|uploads|usage-data|jobs)/;

export async function folders({ env, cwd }: AgentContext): Promise<Partial<Access>[]> {
  const folder = configFolder(env);
  const mcpConfig = join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json');
  const layout = {
    state: transcriptsOf(cwd),
    files: ['.credentials.json'],
    settings,
    seeds: { 'settings.json': '{}\n' },
    unshared,
  };
  const lockPaths = process.platform === 'darwin' ? [`${folder}.lock`, ...locks.map((name) => join(folder, name))] : [];
  return [
    await stateAccess(folder, layout, env),
    { readable: existsSync(mcpConfig) ? [mcpConfig] : [], writable: lockPaths, protected: [mcpConfig] },
  ];
}

/**
 * Where it saves the sessions that it can resume. A name longer than 200 characters gets a hash that only it knows,
 * so those sessions aren't kept.
 */
function transcriptsOf(cwd: string | undefined): string[] {
  return cwd && cwd.length <= 200 ? [join('projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'))] : [];
}
