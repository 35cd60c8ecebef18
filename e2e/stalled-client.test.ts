import { once } from 'node:events';
import { request } from 'node:http';
import { type ClientMessage, socketPath } from '@ralphd/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { scriptAgent, taskProject } from './harness/index.ts';

const ralphd = sharedDaemon();

/** A websocket that sends these, waits for the first answer, and never reads again. */
async function stalledClient(...messages: ClientMessage[]): Promise<void> {
  const headers = {
    authorization: `Bearer ${ralphd.token}`,
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': Buffer.alloc(16).toString('base64'),
  };
  const [, socket] = await once(request(ralphd.url + socketPath, { headers }).end(), 'upgrade');
  onTestFinished(() => void socket.destroy());
  for (const text of messages.map((message) => JSON.stringify(message))) {
    // A short text frame, with a mask of zeros.
    socket.write(Buffer.concat([Buffer.from([0x81, 0x80 + text.length, 0, 0, 0, 0]), Buffer.from(text)]));
  }
  await once(socket, 'readable');
  expect(String(socket.read())).toContain('"type":"events"');
}

test('a dashboard that has stopped reading holds up neither a flooding agent, nor Stop, nor the daemon', async () => {
  const agent = scriptAgent(`mark begun; wait_for flood
    for burst in 1 2 3 4 5; do yes 'More of the same.' | head -c 4000000; sleep 0.1; done; mark flooded; wait_for never`);
  const { id: loopId } = await ralphd.begin({ path: taskProject(['A']).path, flags: agent.flags });
  await agent.reached('begun');
  const [{ id: iterationId }] = await ralphd.api.listIterations({ loopId });
  await stalledClient({ type: 'watch' }, { type: 'follow', iterationId, after: 0 });

  agent.open('flood');
  await agent.reached('flooded');
  await ralphd.api.stopLoop({ loopId, now: true });

  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'stopped' });
  await ralphd.stop();
  expect(ralphd.log()).toBe('');
});
