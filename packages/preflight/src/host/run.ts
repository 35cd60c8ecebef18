import { spawn } from 'node:child_process';
import type { Environment } from '@ralphd/contracts';

export interface Outcome {
  /** How it went wrong, as the end of a sentence. Null when it exited 0. */
  failure: string | null;
  code: number | null;
  /** May hold secrets: parse it, never show it. */
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  env: Environment;
  /** Default: the root folder, where no project's settings or plug-ins can steer the program. */
  cwd?: string;
  timeoutMs?: number;
}

const outputLimit = 256 * 1024;

/** Runs a program on the host with no terminal and no input, and ends its whole process group. Never rejects. */
export function run([program = '', ...args]: string[], options: RunOptions): Promise<Outcome> {
  const { cwd = '/', timeoutMs = 20_000 } = options;
  // With CI set, a CLI that isn't logged in fails in place of opening a browser.
  const env = { ...options.env, CI: 'true', NO_COLOR: '1' };
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      if (output[stream].length < outputLimit) output[stream] += text;
    });
  }
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The group is already empty.
    }
  };
  return new Promise((resolve) => {
    const settle = (failure: string): void => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.stderr.destroy();
      resolve({ failure: child.exitCode === 0 ? null : failure, code: child.exitCode, ...output });
    };
    const timer = setTimeout(() => {
      if (child.exitCode === null) endGroup();
      settle(`gave no answer in ${timeoutMs / 1000}s`);
    }, timeoutMs);
    child.on('exit', endGroup);
    child.on('error', () => settle('could not start'));
    child.on('close', (code, signal) => settle(signal ? `was ended by ${signal}` : `exited with ${code}`));
  });
}

export function runShell(command: string, options: RunOptions): Promise<Outcome> {
  return run(['/bin/sh', '-c', command], options);
}
