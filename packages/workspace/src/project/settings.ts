import { UserError } from '@ralphd/contracts';
import type { Git } from '../git/git.ts';

export interface Identity {
  role: 'author' | 'committer';
  name: string;
  email: string;
  /** Such as `+0900`. */
  zone: string;
}

export const noIdentity = (): UserError =>
  new UserError(
    'git has no name and email address to put on commits.',
    'git config --global user.name "Your Name" && git config --global user.email "you@example.com"',
  );

export async function readIdentity(git: Git, role: Identity['role'] = 'committer'): Promise<Identity | null> {
  const line = await git.text(['var', `GIT_${role.toUpperCase()}_IDENT`], { answers: [128] });
  const [, name, email = '', zone] = /^(.+) <(.*)> \d+ (\S+)$/.exec(line) ?? [];
  return name && zone ? { role, name, email, zone } : null;
}

/** Git's settings by key, with section and name in lower case. `file` reads that file instead. */
export async function readSettings(git: Git, file?: string): Promise<Map<string, string>> {
  const records = await git.fields(['config', '--list', '-z', ...(file ? ['--file', file] : [])]);
  return new Map(
    records.map((record) => {
      const [key = '', ...value] = record.split('\n');
      return [key, value.length > 0 ? value.join('\n') : 'true'];
    }),
  );
}

/** The filter drivers other than Git LFS. Their commands may name a script in the work tree. */
export function customFilters(settings: Map<string, string>): string[] {
  const names = [...settings.keys()].flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []);
  return [...new Set(names)].filter((name) => name !== 'lfs');
}

export async function usesFilter(git: Git, name: string): Promise<boolean> {
  const withMagic = git.with({ variables: { GIT_LITERAL_PATHSPECS: '0' } });
  const pathspec = `:(attr:filter=${name})`;
  return (await withMagic.run(['ls-files', '-z', pathspec], { answers: [128] })).stdout.length > 0;
}
