import type { ReadProjectFile } from '@ralphd/contracts';
import type { CheckoutFiles } from '../settings/checkout-files.ts';

const alwaysSwept = 100;
const sweepEveryMs = 2000;

/** A list's files in the checkout. There may be thousands, so not every look is at all of them. */
export class WatchedFiles {
  private readonly watches = new Map<string, CheckoutFiles>();
  private sweptAt = performance.now();

  constructor(private readonly open: () => CheckoutFiles) {}

  readonly read: ReadProjectFile = (path) => {
    const watch = this.open();
    this.watches.set(path, watch);
    return watch.read(path);
  };

  /** Those that have changed since they were read. An edit outside `urgent` may take two seconds to show. */
  changed(urgent: () => string[]): string[] {
    const sweeps = this.watches.size <= alwaysSwept || performance.now() - this.sweptAt > sweepEveryMs;
    if (sweeps) this.sweptAt = performance.now();
    return (sweeps ? [...this.watches.keys()] : urgent()).filter((path) => this.watches.get(path)?.hasChanged());
  }
}
