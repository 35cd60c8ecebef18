import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Access, combineAccess, type Environment } from '@ralphd/contracts';
import { bundleEntry, scratchFolder } from '@ralphd/testkit';
import { onTestFinished, vi } from 'vitest';
import type { Box, Exit, Launcher, LauncherOptions, LaunchRequest, Policy } from '../launcher.ts';

interface Changes extends Partial<Omit<LaunchRequest, 'policy'>> {
  policy?: Partial<Policy>;
  access?: Partial<Access>;
}

interface Outcome extends Exit {
  stdout: string;
  stderr: string;
  refused: string[];
}

/** A home folder, a data folder inside it and a lane inside that, laid out as the daemon does. */
export interface Bench {
  root: string;
  home: string;
  data: string;
  box: Box;
  userEnv: Environment;
  options: LauncherOptions;
  request(script: string, changes?: Changes): LaunchRequest;
  run(launcher: Launcher, script: string, changes?: Changes): Promise<Outcome>;
}

let hostBundle: Promise<string> | undefined;

export async function createBench(files: Record<string, string> = {}): Promise<Bench> {
  hostBundle ??= bundleEntry(fileURLToPath(new URL('../sandbox-host.ts', import.meta.url)));
  const root = scratchFolder(files);
  const home = join(root, 'home');
  const data = join(home, '.local/share/ralphd');
  const box = { id: 'lane-1', lane: join(data, 'lanes/1'), temp: join(data, 'temp/1'), cache: join(data, 'cache') };
  for (const folder of [box.lane, join(data, 'logs')]) mkdirSync(folder, { recursive: true });
  const userEnv = { HOME: home, PATH: `${join(root, 'bin')}:${process.env.PATH}` };
  let launches = 0;

  const request: Bench['request'] = (script, { policy, access = {}, ...changes } = {}) => ({
    box,
    userEnv,
    policy: {
      access: combineAccess(access),
      hidden: [data],
      openNetwork: false,
      memoryMax: '8G',
      agent: 'command',
      ...policy,
    },
    argv: ['/bin/sh', '-c', script],
    cwd: box.lane,
    stdoutFile: join(data, `logs/${++launches}.out`),
    stderrFile: join(data, `logs/${launches}.err`),
    ...changes,
  });
  const run: Bench['run'] = async (launcher, script, changes) => {
    const refused: string[] = [];
    const launch = request(script, { onRefusedHost: (host) => refused.push(host), ...changes });
    const exit = await (await launcher.launch(launch)).exited;
    return { ...exit, stdout: read(launch.stdoutFile), stderr: read(launch.stderrFile), refused };
  };
  const options = { stateDir: join(data, 'sandbox'), hostScript: await hostBundle };
  return { root, home, data, box, userEnv, options, request, run };
}

export function read(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}

export function until(condition: () => unknown): Promise<unknown> {
  return vi.waitUntil(condition, { timeout: 30_000, interval: 20 });
}

/** The processes whose command line matches. */
export function pidsOf(pattern: RegExp): number[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'command='], { encoding: 'utf8' });
  return [...lines.matchAll(/^ *(\d+) (.*)$/gm)]
    .filter(([, , command = '']) => pattern.test(command))
    .map(([, pid]) => Number(pid));
}

/** A long sleep that can be told from every other process on the machine. */
export function uniqueSleep(): { command: string; count(): number } {
  const command = `sleep 300.${randomInt(1e9)}`;
  return { command, count: () => pidsOf(new RegExp(`^${command}$`)).length };
}

/** A shell prefix that runs a command in a new session. macOS has no `setsid` program. */
export const inNewSession = `perl -MPOSIX -e 'setsid; exec @ARGV'`;

/** A server on this machine's loopback. Resolves to its `host:port`. */
export async function serve(answer: string): Promise<string> {
  const server = createServer((_request, response) => response.end(answer)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
