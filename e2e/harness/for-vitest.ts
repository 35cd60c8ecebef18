import type { Environment } from '@ralphd/contracts';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { Ralphd } from './ralphd.ts';

/** One daemon for all the tests of a file. */
export function sharedDaemon(env?: Environment): Ralphd {
  const ralphd = new Ralphd(env);
  beforeAll(() => ralphd.start().then(() => {}));
  afterAll(() => ralphd.stop());
  return ralphd;
}

/** For a test that kills its daemon, puts an agent on hold, or needs an environment of its own. */
export function ownDaemon(env?: Environment): Promise<Ralphd> {
  const ralphd = new Ralphd(env);
  onTestFinished(() => ralphd.stop());
  return ralphd.start();
}
