import { type ChildProcess, spawn } from 'node:child_process';

/** Each holds the machine awake until its stdin closes, which it also does when the daemon dies. */
const inhibitors: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['caffeinate', '-i', 'cat'],
  linux: ['systemd-inhibit', '--what=idle:sleep', '--who=ralphd', '--why=A loop is running', 'cat'],
};

/** Returns the switch. A machine with no inhibitor just sleeps, and its loops go on when it wakes. */
export function keepAwake(): (wanted: boolean) => void {
  let holder: ChildProcess | undefined;
  return (wanted) => {
    const [command, ...args] = inhibitors[process.platform] ?? [];
    if (wanted && !holder && command)
      holder = spawn(command, args, { stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
    if (wanted) return;
    holder?.stdin?.destroy();
    holder = undefined;
  };
}
