import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';

const leastFreeBytes = 16 << 20;
const reserveBytes = 2 << 20;

/** The data folder's disk. A reserve is kept on it, so that a loop can still record its pause when it fills. */
export class Disk {
  private readonly reserve: string;

  constructor(private readonly home: string) {
    this.reserve = join(home, 'reserve');
  }

  /** Gives the reserve up on a full disk, and takes it again once there is room. */
  isFull(): boolean {
    const [, space] = attempt(() => statfsSync(this.home));
    // Some network file systems state no size at all.
    const full = space !== null && space.blocks > 0 && space.bavail * space.bsize < leastFreeBytes;
    attempt(() => {
      if (full) rmSync(this.reserve, { force: true });
      else if (!existsSync(this.reserve)) writeFileSync(this.reserve, Buffer.alloc(reserveBytes));
    });
    return full;
  }
}
