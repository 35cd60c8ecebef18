import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { combineAccess, describeError, type Environment, type PreflightItem, UserError } from '@ralphd/contracts';
import type { Launcher, ProbePolicy } from './launcher.ts';

export interface Trial {
  code: number | null;
  output: string;
  refusedHosts: string[];
}

const trialTimeoutMs = 60_000;

/** Really runs a shell script in the launcher, in a box that is thrown away. */
export async function tryLaunch(
  launch: Launcher['launch'],
  stateDir: string,
  { userEnv, policy, script }: { userEnv: Environment; policy: ProbePolicy; script: string },
): Promise<Trial> {
  const folder = await mkdtemp(join(stateDir, 'probe-'));
  try {
    const box = { id: 'probe', lane: join(folder, 'lane'), temp: join(folder, 'temp'), cache: join(folder, 'cache') };
    const outputFile = join(folder, 'output');
    const refusedHosts: string[] = [];
    await mkdir(box.lane);
    const { exited, end } = await launch({
      box,
      policy: {
        ...policy,
        openNetwork: policy.openNetwork ?? false,
        access: combineAccess(),
        hidden: [stateDir],
        agent: 'command',
      },
      userEnv,
      argv: ['/bin/sh', '-c', script],
      cwd: box.lane,
      stdoutFile: outputFile,
      stderrFile: outputFile,
      onRefusedHost: (host) => refusedHosts.push(host),
    });
    const timer = setTimeout(end, trialTimeoutMs);
    const { code } = await exited;
    clearTimeout(timer);
    return { code, output: (await readFile(outputFile, 'utf8')).trim(), refusedHosts };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A sandbox that can't start. `fixable` says that `fix` is a command that needs nobody at the keyboard. */
export class SandboxError extends UserError {
  constructor(
    cause: string,
    fix: string,
    readonly fixable = false,
  ) {
    super(cause, fix, 'preflight');
  }
}

const successLastsMs = 60_000;

/** A probe from a check that throws what is wrong. A success is remembered for a minute. */
export function probeWith(
  check: (userEnv: Environment, policy: ProbePolicy) => Promise<Pick<PreflightItem, 'status' | 'detail' | 'fix'>>,
): Launcher['probe'] {
  let success: { key: string; until: number; item: PreflightItem } | undefined;
  return async (userEnv, policy) => {
    const key = JSON.stringify([
      userEnv.PATH,
      userEnv.HOME,
      userEnv.DOCKER_HOST,
      policy.image,
      policy.memoryMax,
      policy.openNetwork,
    ]);
    if (success?.key === key && Date.now() < success.until) return success.item;
    try {
      const item = { name: 'sandbox', ...(await check(userEnv, policy)) };
      success = { key, until: Date.now() + successLastsMs, item };
      return item;
    } catch (error) {
      const known = error instanceof UserError;
      return {
        name: 'sandbox',
        status: 'fail',
        detail: known ? error.message : describeError(error),
        fix: known ? error.fix : null,
        fixable: error instanceof SandboxError && error.fixable,
      };
    }
  };
}
