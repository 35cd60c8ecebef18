import { spawnSync } from 'node:child_process';
import { type AgentName, exitCodes, type SandboxName, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';

export async function login(
  daemon: Daemon,
  { agent, sandbox }: { agent?: AgentName; sandbox?: SandboxName },
): Promise<number> {
  const client = await daemon.connect();
  const { argv } = await client.getLoginCommand({ path: process.cwd(), agent, flags: { sandbox }, env: daemon.env });
  const [command = '', ...args] = argv;
  const { error, status } = spawnSync(command, args, { stdio: 'inherit' });
  if (error)
    throw new UserError(`${command} could not be run.`, '`ralphd preflight` says how to install it.', 'preflight');
  return status ?? exitCodes.interrupted;
}
