import { basename } from 'node:path';
import { describeError, type Settings, UserError } from '@ralphd/contracts';
import { asSentence, strategies } from '@ralphd/core';
import { findTaskList, readTaskList, type TaskList, type TextFile } from '@ralphd/task-lists';
import { isEqual } from 'es-toolkit';
import pLimit from 'p-limit';
import type { CheckoutFiles } from '../settings/checkout-files.ts';
import { loadSettings } from '../settings/load.ts';
import type { LoopRow, Store, WarningSource } from '../store/index.ts';
import type { Branch } from './branch.ts';
import { ControlCopies } from './control-copies.ts';
import { FollowedList } from './followed-list.ts';
import type { Site } from './site.ts';
import { followSteering, steeringFile } from './steering-file.ts';
import { describeStop, findStopFiles } from './stop-file.ts';

interface Surroundings {
  store: Store;
  home: string;
  site: Site;
  branch: Branch;
  vetAgents(settings: Settings, loop: LoopRow): Promise<Settings>;
}

type ControlFile = 'settings' | 'steering' | 'prompt' | 'list';

/** A loop's control files, read live from the user's checkout. A bad edit is reported, and the last good one stays. */
export class Controls {
  /** Grows when something has changed that decides what runs next. */
  version = 0;
  files: CheckoutFiles;
  prompt: TextFile | null = null;
  readonly copies: ControlCopies;
  readonly followed: FollowedList;
  /** The list that a prompt file has its agent keep. */
  private promptList: TaskList | null = null;
  private readonly faults: Partial<Record<ControlFile, string>> = {};
  private stale = true;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly around: Surroundings,
    private readonly loopId: string,
  ) {
    this.files = around.site.checkoutFiles();
    this.copies = new ControlCopies(around.site, around.branch, around.store.loops.get(loopId).base);
    this.followed = new FollowedList(around.store, around.site, this.copies);
  }

  get list(): TaskList | null {
    return this.followed.list ?? this.promptList;
  }

  /** The files that are copied onto the branch. */
  get copied(): TextFile[] {
    return this.prompt ? [this.prompt, ...(this.promptList?.files ?? [])] : this.followed.files;
  }

  /** Costs a few stats when nothing has changed. `force` is for new flags or approvals. */
  refresh(force = false): Promise<void> {
    return this.inTurn(async () => {
      const isStale = force || this.stale;
      this.stale = false;
      try {
        if (isStale) this.followed.outdate();
        if (isStale || this.files.hasChanged()) await this.reread();
        await this.readTasks();
      } catch (error) {
        this.stale = true;
        throw error;
      }
      this.noticeStopFile();
    });
  }

  /** Makes the next refresh read everything. */
  outdate(): void {
    this.stale = true;
  }

  warn(source: WarningSource, text: string | undefined): void {
    const { store } = this.around;
    const { warnings } = this.loop;
    if (warnings[source] === text) return;
    store.loops.update(this.loopId, { warnings: { ...warnings, [source]: text } });
    store.events.add(this.loopId, {
      topic: 'loop',
      level: text ? 'bad' : 'quiet',
      text: text ?? 'A warning has cleared.',
    });
  }

  private get loop(): LoopRow {
    return this.around.store.loops.get(this.loopId);
  }

  private async reread(): Promise<void> {
    const { flags, strategy } = this.loop;
    this.files = this.around.site.checkoutFiles(flags.tasks, flags.promptFile);
    await this.tolerate('settings', () => this.readSettings());
    await this.tolerate('steering', () => this.readSteering());
    if (strategies[strategy].reads === 'prompt-file') await this.tolerate('prompt', () => this.readPrompt());
  }

  /** A fault in one file keeps no other from being read. */
  private async tolerate(file: ControlFile, read: () => Promise<void> | void): Promise<void> {
    try {
      await read();
      delete this.faults[file];
    } catch (error) {
      if (!(error instanceof UserError) || error.kind === 'conflict') throw error;
      this.faults[file] =
        `${describeError(error)} The last good ${file === 'settings' ? 'settings stay' : 'version stays'}.`;
    }
    const { settings, ...others } = this.faults;
    this.warn('settings', settings);
    if (file !== 'settings') this.warn('tasks', Object.values(others).join(' ') || undefined);
  }

  private async readSettings(): Promise<void> {
    const { store, home, vetAgents } = this.around;
    const { flags, projectId } = this.loop;
    const loaded = loadSettings(home, this.files, flags, store.projects.approved(projectId));
    const waiting = loaded.pending.map(({ title }) => title).join('; ');
    this.warn('access', waiting ? `Not applied until you approve it in preflight: ${waiting}.` : undefined);
    const settings: Settings = JSON.parse(JSON.stringify(await vetAgents(loaded.settings, this.loop)));
    const { settings: old, agent, ownChoice } = this.loop;
    if (isEqual(settings, old)) return;
    const overruled = ownChoice?.over.tier !== settings.tier || ownChoice?.over.thinking !== settings.thinking;
    store.loops.update(this.loopId, {
      settings,
      agent: settings.agent ?? agent,
      ownChoice: overruled ? null : ownChoice,
    });
    store.events.add(this.loopId, {
      topic: 'loop',
      level: this.version === 0 ? 'quiet' : 'info',
      text: 'New settings are in force.',
    });
    this.version += 1;
  }

  private readSteering(): void {
    const { store } = this.around;
    const text = this.files.text(steeringFile) ?? '';
    if (text === this.loop.steering.seen) return;
    const { steering, note } = followSteering(this.loop.steering, text);
    store.transaction(() => {
      store.loops.update(this.loopId, {
        steering,
        ...(note && { allowance: this.loop.allowance + 1, idleIterations: 0 }),
      });
      if (!note) return;
      store.notes.add(this.loopId, note, 'file');
      store.events.add(this.loopId, { topic: 'note', level: 'info', text: `A note was added to ${steeringFile}.` });
    });
  }

  private async readTasks(): Promise<void> {
    const { loop, followed } = this;
    const { taskFile, strategy } = loop;
    if (taskFile === null || strategies[strategy].reads !== 'task-list' || !(await followed.wasEdited(loop))) return;
    await this.tolerate('list', async () => {
      if (await followed.takeUp(loop, taskFile)) this.version += 1;
    });
  }

  /** A prompt file often has the agent keep a list of its own. That list is copied too, and its open tasks count. */
  private async readPrompt(): Promise<void> {
    const { promptFile } = this.loop;
    if (promptFile === null) return;
    const content = this.files.exact(promptFile);
    if (!content?.trim()) throw new UserError(`${promptFile} is missing or empty.`, 'Put the prompt back.');
    this.prompt = { path: promptFile, content };
    const found = await findTaskList(this.files.read);
    const isNamed = found !== null && (found.startsWith('plan/') || content.includes(basename(found)));
    this.promptList = isNamed ? await readTaskList(found, this.files.read).catch(() => null) : null;
    await this.copies.copy(this.copied, null);
  }

  private noticeStopFile(): void {
    const { store, site } = this.around;
    const [path] = findStopFiles(site.project.path);
    if (path === undefined || this.loop.intent.kind !== 'run') return;
    const reason = `${asSentence(describeStop('Your', path, this.files.text(path) ?? ''))} Delete that file to go on.`;
    store.loops.update(this.loopId, { intent: { kind: 'stop', now: false, reason } });
    this.version += 1;
  }
}
