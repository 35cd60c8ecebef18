import type { Access, AgentName, Environment, PreflightItem, SandboxName } from '@ralphd/contracts';

/** The place where processes run. Everything in it is writable. */
export interface Box {
  /** Stable for a lane, and safe as a file or container name. */
  id: string;
  /** The working copy. */
  lane: string;
  /** The lane's own temp folder. */
  temp: string;
  /** Package caches of the sandbox's own, shared by a project's lanes. */
  cache: string;
}

export interface Policy {
  access: Access;
  /** Hidden, bar what `access` and the box name below them. The home folder is always hidden. */
  hidden: string[];
  /** Shares the host's network in place of the allow-list. */
  openNetwork: boolean;
  /** `8G`, `50%` or `infinity`. */
  memoryMax: string;
  /** For launchers with an image, or a template per agent. */
  image?: string;
  agent: AgentName;
}

export interface LaunchRequest {
  box: Box;
  policy: Policy;
  /**
   * The user's whole environment. The process gets only a harmless allow-list from it (PATH, locale, certificates,
   * toolchain folders), what the launcher sets (temp folder, caches, proxy) and `policy.access.env`, in every launcher.
   */
  userEnv: Environment;
  argv: string[];
  cwd: string;
  /** Default: the null device. */
  stdinFile?: string;
  /** Output is appended to these, though their folder is hidden from it. They may be one file. */
  stdoutFile: string;
  stderrFile: string;
  onRefusedHost?: (host: string) => void;
}

export interface Exit {
  /** Null when a signal ended it. */
  code: number | null;
  outOfMemory: boolean;
}

export interface Launched {
  /** Settles once the process has exited and everything that it started is gone. Never rejects. */
  exited: Promise<Exit>;
  /** TERM, a short grace, then KILL, for everything that it started. */
  end(): void;
}

/** Without `openNetwork`, a probe is red where the allow-list can't be enforced. */
export type ProbePolicy = Pick<Policy, 'image' | 'memoryMax'> & Partial<Pick<Policy, 'openNetwork'>>;

export type InteractiveRequest = Pick<LaunchRequest, 'box' | 'policy' | 'userEnv' | 'argv'>;

export interface Launcher {
  name: SandboxName;
  /** Whether it can start here, with the exact remedy if not. */
  probe(userEnv: Environment, policy: ProbePolicy): Promise<PreflightItem>;
  /** Rejects with a `UserError` if the sandbox can't start. It never falls back to running without one. */
  launch(request: LaunchRequest): Promise<Launched>;
  /** The command that runs `argv` on the user's terminal, in this kind of sandbox, so that a login is kept. */
  interactive(request: InteractiveRequest): Promise<string[]>;
  /** Frees what it keeps for a box, such as a container. */
  release(boxId: string): Promise<void>;
}

export interface Launchers {
  get(name: SandboxName): Launcher;
  /** Ends what a dead daemon of this data folder left, by identity and never by pid alone. */
  endLeftovers(): Promise<void>;
  /** Ends everything that is running, and every helper process. */
  close(): Promise<void>;
}

export interface LauncherOptions {
  /** A private folder for the launchers' records. It identifies this daemon's processes. */
  stateDir: string;
  /** The bundled `sandbox-host.js`. */
  hostScript: string;
}
