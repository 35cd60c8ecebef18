import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Access, type AgentName, combineAccess, type Environment } from '@ralphd/contracts';
import type { Launched } from '@ralphd/sandbox';
import { type Lane, type Revision, removeFolder } from '@ralphd/workspace';
import getPort from 'get-port';
import pLimit from 'p-limit';
import type { Folders } from '../folders.ts';
import type { Workplace } from './workplace.ts';

export interface Process {
  argv: string[];
  env: Environment;
  /** Beyond what the project's processes always get. */
  access?: Partial<Access>;
  purpose?: 'work' | 'release';
  agent?: AgentName;
  stdinFile?: string;
  stdoutFile: string;
  stderrFile: string;
}

/** One of a loop's lanes: its files, its box and its port. A step has it to itself through `use`. */
export class LoopLane {
  readonly box: ReturnType<Folders['lane']>;
  readonly files: Lane;
  /** The project's folder in the lane. */
  readonly cwd: string;
  idleSince: number | null = Date.now();
  private readonly inTurn = pLimit(1);
  private readonly port = getPort();
  /** What the files are known to be. Any process may change them, so a launch forgets it. */
  private known: { tree: string; head: string | null; ignored?: Promise<string[] | null> } | null = null;

  constructor(
    private readonly workplace: Workplace,
    readonly number: number,
  ) {
    const { services, site, loopId } = workplace;
    this.box = services.folders.lane(site.project.id, loopId, number);
    this.files = site.repository.lane(this.box.lane, this.box.private);
    this.cwd = join(this.box.lane, site.repository.checkout.prefix).replace(/\/$/, '');
  }

  /** Holds what the lane was last set up for. */
  get setupStamp(): string {
    return join(this.box.root, 'set-up');
  }

  /** A tree says nothing of a submodule's files or a copied file. Only a whole check-out undoes edits to those. */
  private get isWhole(): boolean {
    return this.workplace.loop.settings.copyFiles.length === 0 && !existsSync(join(this.box.lane, '.gitmodules'));
  }

  use<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      this.idleSince = null;
      try {
        return await work();
      } finally {
        this.idleSince = Date.now();
      }
    });
  }

  /** Makes the files equal `tree`. An agent needs `head` to be its HEAD too; a check doesn't mind. */
  async checkOut(tree: string, head: Revision, reader: 'agent' | 'check'): Promise<void> {
    const isThere = existsSync(this.box.lane);
    const untouched = isThere && this.known !== null && this.isWhole;
    if (!isThere) await this.forgetSetup();
    else if (this.known?.tree === tree && (reader === 'check' || this.known.head === head.commit)) return;
    const before = untouched ? this.known : null;
    this.known = null;
    for (const folder of [this.box.temp, this.box.cache, this.box.given]) mkdirSync(folder, { recursive: true });
    await this.files.checkout({ tree, head, branch: this.workplace.branch.name, untouched });
    const { site, loop } = this.workplace;
    for (const path of loop.settings.copyFiles) {
      const [source, gitPath] = [join(site.project.path, path), site.gitPath(path)];
      if (gitPath !== null && existsSync(source)) await this.files.placeFile(gitPath, readFileSync(source));
    }
    // Edits to files that are there already, as a tick is, can't change what is ignored.
    const changes = before?.ignored && (await site.repository.changes(before.tree, tree));
    const onlyEdits = changes?.every(({ path, change }) => change === 'modified' && !path.endsWith('.gitignore'));
    this.known = { tree, head: head.commit, ignored: onlyEdits ? before?.ignored : undefined };
  }

  /** What is there and no snapshot holds. A snapshot starts looking, so that the first check needn't wait for it. */
  async ignored(): Promise<string[]> {
    const { known } = this;
    if (known) this.known = { tree: known.tree, head: known.head };
    return (await known?.ignored) ?? this.files.ignored();
  }

  /** Null if the lane has gone; it is built afresh at its next use. */
  async snapshot(): Promise<string | null> {
    const tree = await this.files.snapshot();
    this.known =
      tree !== null && this.isWhole ? { tree, head: null, ignored: this.files.ignored().catch(() => null) } : null;
    if (tree === null) await this.forgetSetup();
    return tree;
  }

  async readFile(path: string, maxBytes: number): Promise<Buffer | null> {
    const gitPath = this.workplace.site.gitPath(path);
    return gitPath === null ? null : this.files.readFile(gitPath, maxBytes);
  }

  forgetSetup(): Promise<void> {
    return rm(this.setupStamp, { force: true });
  }

  async launch({ argv, env, access = {}, purpose = 'work', agent, ...files }: Process): Promise<Launched> {
    const { workplace, box } = this;
    const { settings, agent: loopAgent } = workplace.loop;
    const reach = await workplace.reach();
    const own = { readable: [box.given], env: { PORT: String(await this.port), ...env } };
    const policy = reach.policy(
      settings,
      agent ?? loopAgent,
      combineAccess(await reach.access(settings, purpose), access, own),
    );
    this.known = null;
    return workplace.services.launchers.get(settings.sandbox).launch({
      ...files,
      box,
      policy,
      argv,
      userEnv: reach.env,
      cwd: this.cwd,
      onRefusedHost: (host) => workplace.noteRefusedHost(host),
    });
  }

  async remove(): Promise<void> {
    this.known = null;
    await this.workplace.services.launchers.get(this.workplace.loop.settings.sandbox).release(this.box.id);
    await this.files.remove();
    await removeFolder(this.box.root);
  }
}
