import type {
  Access,
  AgentFailure,
  AgentName,
  AgentSettings,
  Environment,
  McpServerConfig,
  Tier,
  Tokens,
  TranscriptEntry,
} from '@ralphd/contracts';

/** What every question to an adapter depends on. */
export interface AgentContext {
  /** The user's whole environment. The adapter picks from it; nothing else reaches the agent. */
  env: Environment;
  settings: AgentSettings;
  /** The real path in which the session runs. With it, Codex trusts the project and Claude sees no other's history. */
  cwd?: string;
  /** The project's id, where a sandbox keeps its sessions apart from the user's own and from other projects'. */
  confinedProject?: string;
  /** The `command` agent's shell command. */
  agentCommand?: string;
  /** The project's own, whichever tool's file lists them. */
  mcpServers?: McpServerConfig[];
  /** Set to run the vendor's SDK: the bundled `sdk-runner.js`, and the folders to look for the SDK from. */
  sdk?: { runner: string; searchFrom: string[] };
}

export interface SessionRequest extends AgentContext {
  model?: string;
  tier?: Tier;
  thinking?: boolean;
  readOnly: boolean;
  /**
   * With `readOnly`: the lane is among the sandbox's `protected` paths. Codex then leaves the guarding to it, since its
   * own read-only mode is a sandbox too, and can't start inside another as root, in a container or on macOS.
   */
  laneProtected?: boolean;
  /** Continue this session. Given only to an adapter that `resumes`. */
  resume?: string;
  args: string[];
  /** What is left of the loop's budget, for an agent that can stop itself. */
  budgetUsd?: number;
  /** Holds the prompt, which also arrives on stdin. The agent can read it. */
  promptFile: string;
  /** Where `Invocation.files` go. The agent can read it. */
  scratchDir: string;
}

export interface Invocation {
  argv: string[];
  /** Set on top of `access().env`. */
  env: Environment;
  /** The caller writes these first. */
  files: { path: string; content: string }[];
  /** The model that was asked for, after the tier was applied. */
  model: string | null;
}

/** What the stream has told so far. */
export interface SessionState {
  sessionId: string | null;
  model: string | null;
  /** Of this run alone, and kept up to date during it where the stream allows. */
  tokens: Tokens;
  /** As the agent reported it. */
  costUsd: number | null;
  /** The agent's last message. A flood keeps only its end. */
  finalText: string;
  /** The closing event has come: the process has nothing more to do, whether it exits or not. */
  finished: boolean;
  /** No retry will mend this (a 401), so the caller should end the process now. */
  doomed: boolean;
  /** Commands that the agent's own permissions refused. */
  denials: string[];
}

export interface SessionEnd {
  /** Null when it was ended by a signal. */
  exitCode: number | null;
  /** The end of stderr. */
  stderr: string;
  now: number;
}

export interface StreamParser {
  /**
   * Takes whole lines of stdout, each with its newline but perhaps the stream's last. Any grouping of the same lines
   * tells the same. A fresh parser may start at any line, as it does to show one page of a transcript.
   */
  read(lines: string): TranscriptEntry[];
  readonly state: Readonly<SessionState>;
  /** Null for success. Judged from the CLI's own error channel alone. A `finished` session's exit code doesn't count. */
  failure(end: SessionEnd): AgentFailure | null;
}

export interface AgentStatus {
  installed: boolean;
  version: string | null;
  loggedIn: boolean;
  /** Who pays, in words and with no secret: "your Claude subscription", "the key in ANTHROPIC_API_KEY". */
  payer: string;
  /** The exact command that mends what is missing. */
  fix: string | null;
}

export interface AgentAdapter {
  name: AgentName;
  resumes: boolean;
  /** Whether a budget can hold: it reports a cost, only tokens, or nothing. */
  reports: 'cost' | 'tokens' | 'nothing';
  /** Where this agent finds a project's skills, from the project's folder. */
  skillsFolder: string;
  /** Harmless, local and quick. Never throws. */
  inspect(context: AgentContext): Promise<AgentStatus>;
  /** What it needs inside the sandbox. `payer` is a stable word for who pays, so that a change shows. */
  access(context: AgentContext): Promise<Access & { payer: string }>;
  invocation(request: SessionRequest): Invocation;
  /** `resumed` holds the session's totals so far, for an agent whose figures are cumulative. */
  createParser(resumed?: { tokens: Tokens; costUsd: number | null }): StreamParser;
  loginCommand(context: AgentContext): string[];
}
