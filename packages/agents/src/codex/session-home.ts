import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Access } from '@ralphd/contracts';
import type { AgentContext } from '../adapter.ts';
import { linkInto } from '../launch/link-into.ts';
import { sharedSkillsAccess, stateAccess } from '../launch/state-folder.ts';
import { codexFolder, usesKeychain } from './account.ts';

/** Codex keeps its databases beside its settings unless told otherwise. */
export const databases = 'ralphd/databases';

const layout = {
  state: ['sessions', 'thread-writer-locks', databases],
  files: ['auth.json', 'installation_id'],
  seeds: { installation_id: '' },
  unshared:
    /\.sqlite|lock|^(\.?tmp|log|history|(archived_)?session|memories|generated_|shell_snapshots|worktrees|ralphd)/,
  settings: ['config.toml', 'hooks.json', 'AGENTS.md', '.env', 'rules', 'skills', 'prompts', 'agents', 'plugins'],
};

/**
 * Codex has no setting for where its sessions go. So each project gets a home of its own, with links to the user's
 * settings and login. A login in the keychain is filed under the home's path, and would not be found from another.
 */
export function sessionHome({ env, confinedProject }: AgentContext): string {
  const userFolder = codexFolder(env);
  return confinedProject && !usesKeychain(env) ? join(userFolder, 'ralphd', confinedProject) : userFolder;
}

export async function folders(context: AgentContext): Promise<Partial<Access>[]> {
  const { env } = context;
  const [userFolder, home] = [codexFolder(env), sessionHome(context)];
  const skills = await sharedSkillsAccess(env);
  if (home === userFolder) return [skills, await stateAccess(userFolder, layout, env)];

  const user = await stateAccess(userFolder, { ...layout, state: [] }, env);
  const shared = (await readdir(userFolder)).filter((name) => !layout.unshared.test(name));
  linkInto(home, userFolder, shared);
  return [skills, user, await stateAccess(home, { ...layout, seeds: {} }, env)];
}
