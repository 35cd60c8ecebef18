import { readTaskList, type TaskList, type TextFile } from '@ralphd/task-lists';
import type { LoopRow, Store } from '../store/index.ts';
import type { ControlCopies } from './control-copies.ts';
import { importTasks, refuseTakenIds } from './import-tasks.ts';
import { ListVersions } from './list-versions.ts';
import type { Site } from './site.ts';
import { WatchedFiles } from './watched-files.ts';

/** A task loop's list in the user's checkout. Each good edit goes on to the branch and to the loop's tasks. */
export class FollowedList {
  list: TaskList | null = null;
  readonly versions = new ListVersions();
  /** The list's own file, which a merge may have ticked since it was parsed. */
  private file: TextFile | null = null;
  /** Its log of progress, while that has entries in no commit of the user's. */
  private log: TextFile | null = null;
  private isBroken = false;
  private watched: WatchedFiles | null = null;

  constructor(
    private readonly store: Store,
    private readonly site: Site,
    private readonly copies: ControlCopies,
  ) {}

  /** As the checkout has them. */
  get files(): TextFile[] {
    return [this.file ?? [], this.list?.files.slice(1) ?? [], this.log ?? []].flat();
  }

  /** Makes the next look read everything. */
  outdate(): void {
    this.watched = null;
  }

  /** Whether there is an edit to take up. What ralphd's own merge wrote is none. */
  async wasEdited({ id: loopId }: LoopRow): Promise<boolean> {
    const { list, watched, store } = this;
    if (!watched) return true;
    const changed = watched.changed(() => {
      if (!list) return [];
      const specs = store.tasks.withStatus(loopId, 'running').map(({ id }) => list.specOf(id));
      return [list.path, list.progressFile, ...specs].filter((path) => typeof path === 'string');
    });
    for (const path of changed) {
      if (path === list?.progressFile) await this.copyLog(path, watched);
      else if (this.isBroken || path !== list?.path || !(await this.takeOwnTicks(loopId, list, watched))) return true;
    }
    return false;
  }

  /** Returns whether the edit changes what may run next. */
  async takeUp(loop: LoopRow, path: string): Promise<boolean> {
    const { store, site, versions } = this;
    const watched = new WatchedFiles(() => site.checkoutFiles(loop.flags.tasks));
    this.watched = watched;
    this.isBroken = true;
    const list = await readTaskList(path, watched.read);
    refuseTakenIds(store, loop, list.tasks);
    this.isBroken = false;
    this.list = list;
    this.file = list.files[0] ?? null;
    const version = versions.startFrom(list);
    await this.copies.copy(list.files, () => {
      const added = store.tasks.withOrigin(loop.id, 'agent').map(({ spec }) => spec);
      return versions.update(version, watched.read, added, store.tasks.landedIds(loop.id));
    });
    const changed = store.transaction(() => importTasks(store, store.loops.get(loop.id), list.tasks));
    if (list.progressFile !== null) await this.copyLog(list.progressFile, watched);
    return changed;
  }

  private async takeOwnTicks(loopId: string, list: TaskList, watched: WatchedFiles): Promise<boolean> {
    const content = await watched.read(list.path).catch(() => null);
    const version = this.versions.find(content);
    if (content === null || version?.list !== list || version.ticked.length === 0) return false;
    const landed = new Set(this.store.tasks.landedIds(loopId));
    if (!version.ticked.every((id) => landed.has(id))) return false;
    this.file = { path: list.path, content };
    return true;
  }

  /** Agents add to the log, so the user's own entries must be on the branch, or the two could not be merged. */
  private async copyLog(path: string, watched: WatchedFiles): Promise<void> {
    const { site } = this;
    const content = await watched.read(path).catch(() => null);
    const isUncommitted =
      content !== null && content !== (await site.readerOf((await site.repository.head()).tree)(path));
    this.log = isUncommitted ? { path, content } : null;
    if (this.log) await this.copies.copy([this.log], null);
  }
}
