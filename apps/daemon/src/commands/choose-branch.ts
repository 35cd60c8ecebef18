import { UserError } from '@ralphd/contracts';
import type { Revision } from '@ralphd/workspace';
import type { LoopRow, Store } from '../store/index.ts';
import type { Draft } from './draft.ts';

export interface BranchChoice {
  branch: string;
  /** The branch's head, if it is there already. */
  existing: Revision | null;
  /** The loop that left it there. */
  earlier: LoopRow | undefined;
}

interface Source {
  /** The task list or the prompt file. */
  file: string | null;
  words: string;
  /** The branch that the list asks for. */
  suggested: string | null;
}

/**
 * A second run on the same list or prompt file goes on from the first one's branch until that is merged, so that
 * nothing is done twice. Anything else gets a new branch from the user's HEAD.
 */
export async function chooseBranch(
  store: Store,
  { site, settings, head }: Draft,
  { file, words, suggested }: Source,
): Promise<BranchChoice> {
  const { repository } = site;
  const loops = store.loops.list({ projectId: site.project.id, limit: 200 });
  const find = async (branch: string): Promise<BranchChoice> => ({
    branch,
    existing: await repository.resolve(`refs/heads/${branch}`),
    earlier: loops.find((loop) => loop.branch === branch),
  });

  if (settings.branch !== undefined) {
    if (!(await repository.isValidBranchName(settings.branch)))
      throw new UserError(`"${settings.branch}" can't be a branch's name.`, 'Choose another with --branch.');
    if ((await repository.head()).branch === settings.branch) {
      throw new UserError(
        `${settings.branch} is your checkout's branch, and a loop needs one of its own.`,
        'Leave --branch out, and add --auto-merge to bring each landing in.',
      );
    }
    return find(settings.branch);
  }
  const last = file === null ? undefined : loops.find(({ taskFile, promptFile }) => (taskFile ?? promptFile) === file);
  const continued = last?.unmerged ? await find(last.branch) : null;
  if (continued?.existing && !(await repository.isAncestor(continued.existing.commit, head.commit))) return continued;

  const { default: slugify } = await import('@sindresorhus/slugify');
  const slug =
    slugify(words.slice(0, 200))
      .replace(/^(.{1,40})(-.*)?$/, '$1')
      .slice(0, 40) || 'loop';
  const wanted =
    suggested?.startsWith('ralph/') && (await repository.isValidBranchName(suggested)) ? suggested : `ralph/${slug}`;
  for (let number = 1; ; number++) {
    const choice = await find(number === 1 ? wanted : `${wanted}-${number}`);
    if (!choice.existing && !choice.earlier) return choice;
  }
}

/** Two live loops never share a branch or a task list. */
export function refuseRival(
  store: Store,
  loop: Pick<LoopRow, 'id' | 'projectId' | 'branch' | 'taskFile' | 'promptFile'>,
): void {
  for (const other of store.loops
    .live()
    .filter(({ id, projectId }) => id !== loop.id && projectId === loop.projectId)) {
    const file = loop.taskFile ?? loop.promptFile;
    const shared =
      other.branch === loop.branch
        ? loop.branch
        : file !== null && file === (other.taskFile ?? other.promptFile)
          ? file
          : null;
    if (shared === null) continue;
    throw new UserError(
      `The loop ${other.id} is already working on ${shared}.`,
      `Follow it with \`ralphd loop attach ${other.id}\`, or stop it first.`,
      'conflict',
    );
  }
}
