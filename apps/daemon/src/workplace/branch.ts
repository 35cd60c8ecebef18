import type { Repository, Revision } from '@ralphd/workspace';
import pLimit from 'p-limit';
import type { Store } from '../store/index.ts';
import { Train } from './train.ts';

/** A loop's branch and its own refs. Every move of the branch goes through `inTurn`, one at a time. */
export class Branch {
  readonly train: Train;
  readonly name: string;
  readonly inTurn: <Result>(move: () => Promise<Result>) => Promise<Result> = pLimit(1);
  /** How often somebody other than ralphd was found to have moved it. */
  outsideMoves = 0;

  constructor(
    private readonly store: Store,
    private readonly repository: Repository,
    private readonly loopId: string,
  ) {
    const loop = store.loops.get(loopId);
    this.name = loop.branch;
    this.train = new Train(loop.head);
  }

  get head(): Revision {
    return this.train.head;
  }

  ownRef(name: string): string {
    return `refs/ralphd/${this.loopId}/${name}`;
  }

  /** False if the branch wasn't where ralphd left it; the head is then what git has. */
  async advance(to: Revision): Promise<boolean> {
    if (
      to.commit === this.head.commit ||
      (await this.repository.moveRef(`refs/heads/${this.name}`, to.commit, this.head.commit))
    )
      return true;
    await this.reconcile();
    return false;
  }

  /** For a move that isn't a landing. */
  async moveTo(head: Revision): Promise<boolean> {
    if (!(await this.advance(head))) return false;
    this.train.reset(head);
    this.store.loops.update(this.loopId, { head });
    return true;
  }

  /** A branch that was deleted is put back. One that somebody moved is taken as it is, and is unchecked again. */
  async reconcile(): Promise<void> {
    const ref = `refs/heads/${this.name}`;
    const actual = await this.repository.resolve(ref);
    if (actual?.commit === this.head.commit) return;
    if (actual) {
      this.outsideMoves += 1;
      this.train.reset(actual);
      this.store.loops.update(this.loopId, { head: actual, verification: null, unmerged: true });
    } else {
      await this.repository.moveRef(ref, this.head.commit, null);
    }
    const text = actual
      ? `${this.name} was moved from outside; the loop goes on from there.`
      : `${this.name} was deleted, and has been put back.`;
    this.store.events.add(this.loopId, { topic: 'landing', level: 'info', text });
  }
}
