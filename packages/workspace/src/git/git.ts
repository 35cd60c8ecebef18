import { execFile } from 'node:child_process';
import { type GitSettings, gitEnvironment, type Variables, withoutRedirection } from './environment.ts';

const timeoutMs = 15 * 60_000;

interface RunOptions {
  input?: string | Buffer;
  /** Exit codes that are an answer, not a failure. */
  answers?: number[];
  /** Git is stopped once it has printed this much. */
  maxBytes?: number;
}

interface Outcome {
  code: number;
  stdout: Buffer;
  stderr: string;
  truncated: boolean;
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

  /** Uses Node's own `execFile`: execa's set-up would cost about as much as git's run. */
  run(args: string[], { input, answers = [], maxBytes }: RunOptions = {}): Promise<Outcome> {
    const { cwd, env } = this;
    const options = { cwd, env, encoding: 'buffer', timeout: timeoutMs, maxBuffer: maxBytes ?? 2 ** 30 } as const;
    return new Promise((resolve, reject) => {
      const child = execFile('git', args, options, (error, stdout, complaint) => {
        const stderr = complaint.toString();
        const truncated = maxBytes !== undefined && error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
        const code = child.exitCode ?? -1;
        if (error && !truncated && !answers.includes(code)) reject(new GitError(args, stderr.trim() || error.message));
        else resolve({ code, stdout, stderr, truncated });
      });
      // Git may end before it has read its input; its exit code tells why.
      child.stdin?.on('error', () => {}).end(input);
    });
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
