import { execa } from 'execa';
import { type GitSettings, gitEnvironment, type Variables, withoutRedirection } from './environment.ts';
import { runInShell, type ShellOutcome } from './shell.ts';

const timeoutMs = 15 * 60_000;

interface RunOptions {
  input?: string | Buffer;
  /** Exit codes that are an answer, not a failure. */
  answers?: number[];
}

export class GitError extends Error {
  override readonly name = 'GitError';

  constructor(
    args: string[],
    readonly detail: string,
  ) {
    super(`git ${args[0]} failed: ${detail}`);
  }
}

/** Runs git in one folder with no hook, no prompt and no optional write. */
export class Git {
  readonly env: Variables;

  constructor(
    readonly cwd: string,
    private readonly variables: Variables = withoutRedirection(process.env),
    private readonly settings: GitSettings = {},
  ) {
    this.env = gitEnvironment(variables, settings);
  }

  with(changes: { cwd?: string; variables?: Variables; settings?: GitSettings }): Git {
    const { cwd = this.cwd, variables, settings } = changes;
    return new Git(cwd, { ...this.variables, ...variables }, { ...this.settings, ...settings });
  }

  async run(args: string[], { input, answers = [] }: RunOptions = {}): Promise<ShellOutcome> {
    const outcome = await runInShell({ argv: ['git', ...args], cwd: this.cwd, env: this.env, input, timeoutMs });
    if (outcome.code === 0 || answers.includes(outcome.code)) return outcome;
    throw new GitError(args, outcome.stderr.trim() || `it exited with ${outcome.code}`);
  }

  /** The start of an output that may be huge: git is stopped once it has printed this much. */
  async start(args: string[], maxBytes: number): Promise<{ stdout: Buffer; truncated: boolean }> {
    const { cwd, env } = this;
    const options = { cwd, env, extendEnv: false, timeout: timeoutMs, maxBuffer: maxBytes, reject: false } as const;
    const result = await execa('git', args, {
      ...options,
      encoding: 'buffer',
      stdin: 'ignore',
      stripFinalNewline: false,
    });
    if (result.failed && !result.isMaxBuffer) throw new GitError(args, Buffer.from(result.stderr).toString().trim());
    return { stdout: Buffer.from(result.stdout), truncated: result.isMaxBuffer };
  }

  /** The output without its last line break. */
  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, '');
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: string[], options?: RunOptions): Promise<string[]> {
    return splitFields((await this.run(args, options)).stdout.toString());
  }

  /** For commands that say no with exit code 1. */
  async agrees(args: string[]): Promise<boolean> {
    return (await this.run(args, { answers: [1] })).code === 0;
  }
}

export const splitFields = (output: string): string[] => output.split('\0').slice(0, -1);
export const joinFields = (fields: string[]): string => fields.map((field) => `${field}\0`).join('');

// A file's name need not be UTF-8. A raw name holds one byte per character, so it returns to git as it came.
export const toRawName = (name: string): string => Buffer.from(name).toString('latin1');
export const fromRawName = (raw: string): string => Buffer.from(raw, 'latin1').toString();
