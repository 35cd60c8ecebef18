import { UserError } from '@ralphd/contracts';
import { withoutRedirection } from '../git/environment.ts';
import { type Git, GitError } from '../git/git.ts';
import { shellWord } from '../git/paths.ts';
import { readSettings } from './settings.ts';

export async function findRemote(
  git: Git,
  branch: string | null,
): Promise<{ name: string; host: string | null } | null> {
  const settings = await readSettings(git);
  const names = [...settings.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const preferred = ['remote.pushdefault', `branch.${branch}.pushremote`, `branch.${branch}.remote`];
  const name = [...preferred.map((key) => settings.get(key)), 'origin', ...names].find((n) => n && names.includes(n));
  return name ? { name, host: hostOf(await git.text(['remote', 'get-url', '--push', '--', name])) } : null;
}

function hostOf(address: string): string | null {
  if (address.includes('://')) return URL.parse(address)?.hostname || null;
  return /^(?:[^/@]+@)?([^/:]+):/.exec(address)?.[1] ?? null;
}

/** Never forces. `withLfs` uploads the large files first, which git leaves to a hook. */
export async function pushBranch(
  git: Git,
  request: { remote: string; branch: string; env: Record<string, string>; withLfs: boolean },
): Promise<void> {
  const { remote, branch, env, withLfs } = request;
  const asCaller = git.with({ variables: withoutRedirection(env) });
  const ref = `refs/heads/${branch}`;
  try {
    if (withLfs) await asCaller.run(['lfs', 'push', '--', remote, ref]);
    await asCaller.run(['push', '--quiet', '--no-follow-tags', '--', remote, `${ref}:${ref}`]);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UserError(
      `Could not push ${branch} to ${remote}: ${error.detail.replace(/(?<=:\/\/)[^/@\s]+@/g, '')}`,
      `Try it by hand: git push ${shellWord(remote)} ${shellWord(branch)}`,
      'conflict',
    );
  }
}
