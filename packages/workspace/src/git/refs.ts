import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { nullIfAbsent } from '../disk.ts';
import { Batch } from './batch.ts';
import { type Git, joinFields } from './git.ts';
import type { Objects } from './objects.ts';
import { pathSegments, shellWord } from './paths.ts';

/** Git holds a ref's lock for milliseconds. One this old was left by a crash. */
const abandonedLockMs = 10_000;

interface Ref {
  name: string;
  id: string;
  /** The work tree that has it checked out, or empty. */
  checkedOutAt: string;
}

export class Refs {
  private readonly writer: Batch;

  constructor(
    private readonly git: Git,
    private readonly objects: Objects,
    private readonly commonDir: string,
  ) {
    this.writer = new Batch(git, ['update-ref', '-m', 'ralphd', '--no-deref', '-z', '--stdin']);
  }

  async move(ref: string, to: string, from: string | null): Promise<boolean> {
    if (from !== null && from !== to && (await this.isAnyHeadAt(from))) {
      (await this.list(ref)).filter(({ id }) => id === from).forEach(refuseIfCheckedOut);
    }
    try {
      await this.write(ref, from === null ? [`create ${ref}`, to] : [`update ${ref}`, to, from]);
      return true;
    } catch (error) {
      const [current] = await this.list(ref);
      if ((current?.id ?? null) !== from) return false;
      throw error;
    }
  }

  async keep(ref: string, commit: string): Promise<void> {
    if (!ref.startsWith('refs/ralphd/')) throw new Error(`${ref} is not below refs/ralphd/.`);
    await this.write(ref, [`update ${ref}`, commit, '']);
  }

  async delete(refOrPrefix: string): Promise<void> {
    const refs = await this.list(refOrPrefix);
    refs.forEach(refuseIfCheckedOut);
    if (refs.length > 0) await this.transact(refs.flatMap(({ name, id }) => [`delete ${name}`, id]));
  }

  async isValidBranchName(name: string): Promise<boolean> {
    if (/^(-|HEAD$|@$)|\0/.test(name)) return false;
    return this.git.agrees(['check-ref-format', `refs/heads/${name}`]);
  }

  /** A branch can be checked out only if some HEAD is at its commit, and finding that out starts no process. */
  private async isAnyHeadAt(commit: string): Promise<boolean> {
    const linked = (await readdir(join(this.commonDir, 'worktrees')).catch(nullIfAbsent)) ?? [];
    const names = ['main-worktree/HEAD', ...linked.map((name) => `worktrees/${name}/HEAD`)];
    const heads = await Promise.all(names.map((name) => this.objects.readCommit(name)));
    return heads.some((head) => head?.commit === commit);
  }

  private async list(refOrPrefix: string): Promise<Ref[]> {
    if (!refOrPrefix.startsWith('refs/')) throw new Error(`${refOrPrefix} is not the full name of a ref.`);
    const format = '--format=%(refname)%00%(objectname)%00%(worktreepath)%00';
    const records = (await this.git.text(['for-each-ref', format, refOrPrefix])).split('\0\n');
    return records
      .map((record) => record.split('\0'))
      .map(([name = '', id = '', checkedOutAt = '']) => ({ name, id, checkedOutAt }))
      .filter(({ name }) => (refOrPrefix.endsWith('/') ? name.startsWith(refOrPrefix) : name === refOrPrefix));
  }

  private async write(ref: string, command: string[]): Promise<void> {
    try {
      await this.transact(command);
    } catch (error) {
      const lock = join(this.commonDir, `${ref}.lock`);
      const held = pathSegments(ref) && (await stat(lock).catch(nullIfAbsent));
      if (!held || Date.now() - held.mtimeMs < abandonedLockMs) throw error;
      await rm(lock, { force: true });
      await this.transact(command);
    }
  }

  private transact(commands: string[]): Promise<void> {
    return this.writer.ask(joinFields(['start', ...commands, 'commit']), async (reply) => {
      while ((await reply.line()) !== 'commit: ok');
    });
  }
}

function refuseIfCheckedOut({ name, checkedOutAt }: Ref): void {
  if (!checkedOutAt) return;
  throw new UserError(
    `The branch ${name.replace('refs/heads/', '')} is checked out in ${checkedOutAt}, so ralphd can't change it.`,
    `Switch to another branch there, or run: git -C ${shellWord(checkedOutAt)} switch --detach`,
    'conflict',
  );
}
