import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { SettingsLayer } from '@ralphd/contracts';
import { scratchFolder } from '@ralphd/testkit';
import { onTestFinished } from 'vitest';

/** A `command` agent written in shell, for the default sandbox. It claims its work, and reports by landing files. */
export function boxedAgent(script: string): SettingsLayer {
  const folder = scratchFolder({ 'agent.sh': `#!/bin/sh\n${script}\necho '<promise>COMPLETE</promise>'\n` });
  return { agentCommand: join(folder, 'agent.sh') };
}

/** A server of the test's own on this machine's loopback, which counts its visits. */
export async function testServer(): Promise<{ host: string; visits(): number }> {
  let visits = 0;
  const server = createServer((_, response) => response.end(`visit ${++visits}`)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, visits: () => visits };
}
