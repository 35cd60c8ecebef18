import { setTimeout as sleep } from 'node:timers/promises';
import { openLiveConnection } from '@ralphd/client';
import { isAlive, type Ralphd, scriptAgent, until } from '@ralphd/e2e';
import { createRepository } from '@ralphd/testkit';
import { WebSocket } from 'ws';
import { type Benchmark, insist, median, ms, percentile, repeat, timed } from './measure.ts';
import { withDaemon } from './runners.ts';

const loops = 20;
const viewers = 10;

/** Each agent prints the time ten times a second, and each viewer follows every agent. */
async function lineLatencies(ralphd: Ralphd): Promise<number[]> {
  const { flags } = scriptAgent(`exec bash -c 'while :; do echo $EPOCHREALTIME; sleep 0.1; done'`);
  const started = await repeat(loops, () => ralphd.begin({ path: createRepository().path, outcome: 'Talk', flags }));
  const running = await until('every agent', async () => {
    const iterations = await ralphd.api.listIterations({});
    return iterations.length === loops && iterations;
  });
  const latencies: number[] = [];
  const since = Date.now() + 2000;
  const connections = Array.from({ length: viewers }, () => openLiveConnection(ralphd, { WebSocket }));
  for (const connection of connections) {
    for (const { id } of running) {
      connection.follow(id, 0, ({ entries }) => {
        const times = entries.flatMap(({ entry }) => (entry.type === 'text' ? [Number(entry.text) * 1000] : []));
        latencies.push(
          ...times.filter((time) => time > since).map((time) => performance.timeOrigin + performance.now() - time),
        );
      });
    }
  }
  await sleep(12_000);
  for (const connection of connections) connection.close();
  await Promise.all(started.map(({ id }) => ralphd.api.stopLoop({ loopId: id, now: true })));
  insist(latencies.length > loops * viewers * 50, 'the viewers missed lines');
  return latencies;
}

async function stopDuringFlood(ralphd: Ralphd): Promise<number> {
  const agent = scriptAgent(
    `mark flooding; yes 'a line of a flood that never ends, a line of a flood that never ends' | head -c 4000000000`,
  );
  const { id } = await ralphd.begin({ path: createRepository().path, outcome: 'Flood', flags: agent.flags });
  const pid = await agent.reached('flooding');
  const [iteration] = await ralphd.api.listIterations({ loopId: id });
  const connection = openLiveConnection(ralphd, { WebSocket });
  connection.follow(iteration?.id ?? 0, 0, () => {});
  await sleep(700);
  const time = await timed(async () => {
    await ralphd.api.stopLoop({ loopId: id, now: true });
    await ralphd.ended(id);
  });
  insist(!isAlive(pid), 'the agent outlived its loop');
  connection.close();
  await ralphd.api.removeLoop({ loopId: id, force: true });
  return time;
}

export const live: Benchmark = ({ runs }) =>
  withDaemon(async (ralphd) => {
    const latencies = await lineLatencies(ralphd);
    return [
      {
        name: `An agent's line to a viewer's socket, ${loops} loops and ${viewers} viewers`,
        value: `median ${ms(median(latencies))}, p95 ${ms(percentile(latencies, 0.95))}`,
        target: 'p95 100 ms',
      },
      {
        name: 'Stop during a flood, until the loop has ended',
        value: ms(median(await repeat(runs, () => stopDuringFlood(ralphd)))),
        target: '1 s',
      },
    ];
  });
