import { constants } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { execa } from 'execa';
import { splitFields } from '../git/git.ts';
import { isRealFolder } from './contained.ts';

const firstSweepMs = 1000;

/** Runs `work`, which must be safe to repeat, past what an agent can leave in its way: pipes and closed folders. */
export async function pastObstacles<T>(dir: string, privateDir: string, work: () => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  let working = true;
  const sweepAfter = (delay: number): void => {
    timer = setTimeout(async () => {
      await releasePipes(dir, () => working);
      if (working) sweepAfter(delay * 2);
    }, delay);
  };
  sweepAfter(firstSweepMs);
  try {
    return await work();
  } catch (error) {
    if (!/permission denied|EACCES/i.test(String(error))) throw error;
    // What was taken out of the lane is as the agent left it too.
    await execa('chmod', ['-R', 'u+rwX', privateDir, ...((await isRealFolder(dir)) ? [dir] : [])], { reject: false });
    return await work();
  } finally {
    working = false;
    clearTimeout(timer);
  }
}

/** Git waits forever on a named pipe called `.gitignore` or `HEAD`. Opening and closing the pipe ends that wait. */
async function releasePipes(dir: string, stillWaiting: () => boolean): Promise<void> {
  const { stdout } = await execa('find', [dir, '-type', 'p', '-print0'], { reject: false });
  for (const path of stillWaiting() ? splitFields(stdout) : []) {
    const pipe = await open(path, constants.O_RDWR | constants.O_NONBLOCK | constants.O_NOFOLLOW).catch(() => null);
    await Promise.allSettled([rm(path).finally(() => pipe?.close())]);
  }
}
