import { join } from 'node:path';
import type { Access, Environment } from '@ralphd/contracts';
import { homeOf } from '../launch/environment.ts';
import { realPaths, stateAccess } from '../launch/paths.ts';
import { configFolder } from './account.ts';

const layout = {
  state: ['projects', 'todos', 'tasks', 'plans'],
  files: ['.credentials.json'],
  settings: [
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
  ],
};

export async function folders(env: Environment): Promise<Partial<Access>[]> {
  const mcpConfig = join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json');
  return [
    await stateAccess(configFolder(env), layout, env),
    { readable: await realPaths([mcpConfig]), protected: [mcpConfig] },
  ];
}
