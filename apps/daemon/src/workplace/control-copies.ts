import type { TextFile } from '@ralphd/task-lists';
import type { Revision } from '@ralphd/workspace';
import pLimit from 'p-limit';
import type { Branch } from './branch.ts';
import type { Site } from './site.ts';

const sameText = (a: string | null | undefined, b: string): boolean =>
  a === b || a?.replaceAll('\r\n', '\n') === b.replaceAll('\r\n', '\n');

/** Keeps the prompt and task files on the loop's branch in step with the checkout, committed there or not. */
export class ControlCopies {
  /** What each file held in the checkout when it was last copied. A ref keeps the same across restarts. */
  private readonly copied = new Map<string, string>();

  constructor(
    private readonly site: Site,
    private readonly branch: Branch,
    private readonly base: Revision,
  ) {}

  /**
   * `amend` gives what the branch has beyond the user's text, such as ticks. Without it the files are an agent's to
   * edit too, and the user's changes go three-way against the last copy.
   */
  copy(files: TextFile[], amend: (() => Promise<TextFile[]>) | null): Promise<void> {
    return this.branch.inTurn(async () => {
      const { site, branch } = this;
      const unseen = files.filter(
        ({ path, content }) => site.gitPath(path) !== null && this.copied.get(path) !== content,
      );
      if (unseen.length === 0) return;
      const last = (await site.repository.resolve(branch.ownRef('copies'))) ?? this.base;
      // A few at a time: started all at once, thousands of specs would each fetch their whole folder.
      const before = await pLimit(16).map(unseen, ({ path }) => site.readerOf(last.tree)(path));
      const changed = unseen.flatMap((file, index) =>
        sameText(before[index], file.content) ? [] : [{ ...file, before: before[index] ?? '' }],
      );

      if (changed.length > 0) {
        for (let moved = false; !moved; ) {
          const { head } = branch;
          const edits = amend
            ? [...changed, ...(await amend())]
            : await Promise.all(changed.map((file) => this.threeWay(file, head)));
          const tree = await site.editTree(head.tree, [...new Map(edits.map((file) => [file.path, file])).values()]);
          const message = `Copy ${changed[0]?.path}${changed.length > 1 ? ' and the files that go with it' : ''} from the checkout`;
          moved =
            tree === head.tree || (await branch.moveTo(await site.repository.commit(tree, [head.commit], message)));
        }
        const copies = await site.repository.commit(
          await site.editTree(last.tree, changed),
          [],
          'Control files as last copied',
        );
        await site.repository.keep(branch.ownRef('copies'), copies.commit);
      }
      for (const { path, content } of unseen) this.copied.set(path, content);
    });
  }

  /** After a rewind, the branch may be from before any copy. */
  async forget(): Promise<void> {
    this.copied.clear();
    await this.site.repository.deleteRefs(this.branch.ownRef('copies'));
  }

  private async threeWay({ path, content, before }: TextFile & { before: string }, head: Revision): Promise<TextFile> {
    const onBranch = await this.site.readerOf(head.tree)(path);
    return {
      path,
      content: onBranch === null ? content : await this.site.repository.mergeText(before, content, onBranch),
    };
  }
}
