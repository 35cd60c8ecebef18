import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleEntry, writeFiles } from '@ralphd/testkit';
import { onTestFinished } from 'vitest';
import type { Backend } from '../backend.ts';
import { createDocker } from '../containers/docker.ts';
import { createSbx } from '../containers/sbx.ts';
import { createServices } from '../launchers.ts';
import { quote } from '../shell.ts';
import { type Bench, read } from './bench.ts';

export interface StandIn {
  launcher: Backend;
  calls(): string[][];
  containers(): string[];
  set(condition: 'no-image' | 'in-virtual-machine' | 'out-of-memory' | 'open-policy'): void;
}

let bundle: Promise<string> | undefined;

/** Puts a stand-in client on the bench's PATH, and returns a launcher that runs as an ordinary user. */
export async function installStandIn(bench: Bench, client: 'docker' | 'sbx'): Promise<StandIn> {
  bundle ??= bundleEntry(fileURLToPath(new URL('engine-stand-in.ts', import.meta.url)));
  const folder = join(bench.root, 'engine');
  writeFiles(bench.root, {
    [`bin/${client}`]: `#!/bin/sh\nexec ${quote(process.execPath, await bundle, folder, client)} "$@"\n`,
  });
  const services = createServices(bench.options);
  onTestFinished(() => services.host.close());
  return {
    launcher: client === 'docker' ? createDocker(services, { uid: 1000, gid: 1000 }) : createSbx(services),
    calls: () =>
      read(join(folder, 'calls'))
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    containers: () => readdirSync(join(folder, 'containers')),
    set: (condition) => writeFiles(folder, { [condition]: '' }),
  };
}
