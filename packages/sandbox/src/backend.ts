import type { SandboxHost } from './host/client.ts';
import type { Launched, Launcher } from './launcher.ts';
import type { MemoryCap } from './processes/memory-cap.ts';
import type { Supervisor } from './processes/supervisor.ts';
import type { Placeholders } from './view/placeholders.ts';

/** What the launchers of one daemon share. */
export interface Services {
  stateDir: string;
  /** Tells this data folder's processes and containers from any other's. */
  owner: string;
  supervisor: Supervisor;
  memoryCap: MemoryCap;
  host: SandboxHost;
  placeholders: Placeholders;
}

export interface Backend extends Launcher {
  /** Removes what a dead daemon left beyond this machine's processes, such as containers. */
  endLeftovers?(): Promise<void>;
}

export type Defer = (cleanUp: () => unknown) => void;

/** Runs what `start` defers, last first, once the launch has exited or has failed to start. */
export async function withCleanUp(start: (defer: Defer) => Promise<Launched>): Promise<Launched> {
  const deferred: (() => unknown)[] = [];
  const cleanUp = async (): Promise<void> => {
    // One failed step must cost neither the other steps nor the launch's result.
    for (const step of deferred.reverse()) await Promise.allSettled([Promise.resolve().then(step)]);
  };
  try {
    const { exited, end } = await start((step) => deferred.push(step));
    return { exited: exited.finally(cleanUp), end };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
