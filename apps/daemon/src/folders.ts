import { join } from 'node:path';
import type { Box } from '@ralphd/sandbox';

/** Where everything is: what the daemon keeps in the data folder, and what was installed with it. */
export class Folders {
  constructor(
    readonly home: string,
    /** The bundles' folder. The migrations, prompts and assets are beside it. */
    private readonly dist: string,
  ) {}

  bundle(name: 'sandbox-host' | 'sdk-runner' | 'page-check'): string {
    return join(this.dist, `${name}.js`);
  }

  installed(...path: string[]): string {
    return join(this.dist, '..', ...path);
  }

  get dashboard(): string {
    return join(this.dist, 'web');
  }

  loop(loopId: string, part: 'lanes' | 'iterations' | 'checks' | 'screenshots' | '' = ''): string {
    return join(this.home, 'loops', loopId, part);
  }

  iteration({ loopId, number }: { loopId: string; number: number }): IterationFiles {
    const folder = join(this.loop(loopId, 'iterations'), String(number));
    return {
      folder,
      prompt: join(folder, 'prompt.md'),
      stdout: join(folder, 'stdout.log'),
      stderr: join(folder, 'stderr.log'),
    };
  }

  checkLog(loopId: string, logId: string): string {
    return join(this.loop(loopId, 'checks'), `${logId}.log`);
  }

  readableLogs(projectId: string): string {
    return join(this.home, 'logs', projectId);
  }

  /** `given` holds what ralphd hands to an agent, which can only read it. `private` is hidden from the agent. */
  lane(projectId: string, loopId: string, lane: number): Box & { root: string; given: string; private: string } {
    const root = join(this.loop(loopId, 'lanes'), String(lane));
    return {
      id: `${loopId}-${lane}`,
      root,
      lane: join(root, 'work'),
      temp: join(root, 'tmp'),
      cache: join(this.home, 'caches', projectId),
      given: join(root, 'given'),
      private: join(root, 'private'),
    };
  }
}

export interface IterationFiles {
  folder: string;
  prompt: string;
  stdout: string;
  stderr: string;
}
