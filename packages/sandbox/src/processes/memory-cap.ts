import { randomUUID } from 'node:crypto';
import { totalmem } from 'node:os';
import type { Environment } from '@ralphd/contracts';
import { execa } from 'execa';
import { pick } from '../environment.ts';
import type { Launched, LaunchRequest } from '../launcher.ts';
import { findProgram, quote } from '../shell.ts';
import type { Command } from './supervisor.ts';

const busVariables = ['XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'];

/** Undefined for `infinity`. */
export function memoryBytes(memoryMax: string): number | undefined {
  const [, amount, unit] = memoryMax.match(/^(\d+)([KMGTPE%]?)$/) ?? [];
  if (amount === undefined) return undefined;
  if (unit === '%') return Math.floor((totalmem() * Number(amount)) / 100);
  return Math.min(Number(amount) * 1024 ** (unit ? 'KMGTPE'.indexOf(unit) + 1 : 0), Number.MAX_SAFE_INTEGER);
}

/** Caps a launch's memory with a scope of the user's systemd, where there is one. */
export class MemoryCap {
  private readonly probes = new Map<string, Promise<boolean>>();

  /** The `systemd-run` that can cap memory for this user, if any. */
  async program(userEnv: Environment, memoryMax: string): Promise<string | undefined> {
    const bus = pick(userEnv, busVariables);
    if (memoryBytes(memoryMax) === undefined || Object.keys(bus).length === 0) return undefined;
    const program = findProgram('systemd-run', userEnv);
    if (!program) return undefined;
    const key = JSON.stringify([program, bus]);
    const probe =
      this.probes.get(key) ??
      ask(program, [...scopeArguments('1G'), '--', '/bin/sh', '-c', ':'], bus).then((output) => output !== undefined);
    this.probes.set(key, probe);
    return (await probe) ? program : undefined;
  }

  async run(
    command: Command,
    { userEnv, policy }: Pick<LaunchRequest, 'userEnv' | 'policy'>,
    start: (command: Command) => Promise<Launched>,
  ): Promise<Launched> {
    const program = await this.program(userEnv, policy.memoryMax);
    if (!program) return start(command);

    const unit = `ralphd-${randomUUID()}.scope`;
    const bus = pick(userEnv, busVariables);
    // The command travels in a variable, because systemd-run may expand `${...}` in its arguments.
    const unwanted = ['RALPHD_CAPPED', 'INVOCATION_ID', ...busVariables.filter((name) => !(name in command.env))];
    const { exited, end } = await start({
      ...command,
      argv: [
        program,
        ...scopeArguments(policy.memoryMax),
        `--unit=${unit}`,
        '--',
        '/bin/sh',
        '-c',
        'eval "$RALPHD_CAPPED"',
      ],
      env: { ...bus, ...command.env, RALPHD_CAPPED: `unset ${unwanted.join(' ')}; exec ${quote(...command.argv)}` },
    });

    const systemctl = (...args: string[]): Promise<string | undefined> =>
      ask(findProgram('systemctl', userEnv) ?? 'systemctl', ['--user', ...args, unit], bus);
    const ranOutOfMemory = async (): Promise<boolean> => {
      if ((await systemctl('show', '--property=Result', '--value')) !== 'oom-kill') return false;
      await systemctl('reset-failed');
      return true;
    };
    return {
      end,
      exited: exited.then(async ({ code }) => ({ code, outOfMemory: code !== 0 && (await ranOutOfMemory()) })),
    };
  }
}

function scopeArguments(memoryMax: string): string[] {
  return ['--user', '--scope', '--quiet', `--property=MemoryMax=${memoryMax}`, '--property=MemorySwapMax=0'];
}

async function ask(program: string, args: string[], env: Environment): Promise<string | undefined> {
  const result = await execa(program, args, { env, extendEnv: false, stdin: 'ignore', reject: false, timeout: 5000 });
  return result.failed ? undefined : result.stdout;
}
