import { execaSync } from 'execa';

/** A zombie is dead: it only waits for a parent that may never ask. */
export function isAlive(pid: number): boolean {
  const { stdout } = execaSync('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return stdout.trim() !== '' && !stdout.trim().startsWith('Z');
}

/** The command lines that hold a mark of the test's own, such as a scratch folder's name. */
export function processesWith(mark: string): string[] {
  return execaSync('ps', ['-axww', '-o', 'command='])
    .stdout.split('\n')
    .filter((line) => line.includes(mark));
}
