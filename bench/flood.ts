import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Ralphd } from '@ralphd/e2e';
import { type Benchmark, type Figure, insist, mb, median, ms, repeat } from './measure.ts';
import { peakBytes } from './memory.ts';
import { type Job, peerRunners, ralphdRunner, withDaemon } from './runners.ts';
import { standIn } from './stand-in.ts';

export function textLine(text: string): string {
  return `${JSON.stringify({ type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text }] }, session_id: 'bench' })}\n`;
}

const tenMegabytes = textLine('The quick brown fox jumps over the lazy dog. '.repeat(20)).repeat(9900);

function floodJob(copies: number, content = tenMegabytes): Job & { bytes: number } {
  const agent = standIn(`cat ${'"$here/flood" '.repeat(copies)}`, { flood: content });
  const bytes = copies * statSync(join(agent.folder, 'flood')).size;
  return { tasks: [{ id: 'T1', dependsOn: [] }], agent, parallel: 1, check: 'true', bytes };
}

async function bytesKept({ api }: Ralphd): Promise<number> {
  const [iteration] = await api.listIterations({ limit: 1 });
  const { body } = await api.downloadTranscript({ iterationId: iteration?.id ?? 0, raw: true });
  let bytes = 0;
  for await (const chunk of body ?? []) bytes += chunk.length;
  return bytes;
}

/** A daemon of its own for each run, since its peak memory is part of the figure. */
function flooded(
  job: ReturnType<typeof floodJob>,
  sandbox: 'none' | 'native',
): Promise<{ time: number; peak: number }> {
  return withDaemon(async (ralphd) => {
    await ralphdRunner(ralphd, sandbox)(floodJob(1, textLine('A daemon that has run a loop before.')));
    const time = await ralphdRunner(ralphd, sandbox)(job);
    const peak = peakBytes(ralphd.pid);
    insist((await bytesKept(ralphd)) >= job.bytes, 'output was lost');
    await Promise.all(
      (await ralphd.api.listLoops({})).map(({ id }) => ralphd.api.removeLoop({ loopId: id, force: true })),
    );
    return { time, peak };
  });
}

export const flood: Benchmark = async ({ runs }) => {
  const own = async (
    name: string,
    times: number,
    job: () => ReturnType<typeof floodJob>,
    sandbox: 'none' | 'native',
    target?: string,
  ) => {
    const results = await repeat(times, () => flooded(job(), sandbox));
    const time = median(results.map((result) => result.time));
    return { name, time, target, value: `${ms(time)}, daemon's peak ${mb(median(results.map(({ peak }) => peak)))}` };
  };
  const first = await own('ralphd, 200 MB', runs, () => floodJob(20), 'none', 'half the best peer; 150 MB');
  const figures: Figure[] = [
    first,
    await own('ralphd, 200 MB, sandboxed', runs, () => floodJob(20), 'native'),
    await own('ralphd, 2 GB', 1, () => floodJob(200), 'none', 'the same memory'),
    await own('ralphd, one line of 50 MB', 1, () => floodJob(1, textLine('x'.repeat(50e6))), 'none', 'survives'),
  ];
  for (const [name, run] of Object.entries(await peerRunners()).slice(1)) {
    const time = median(await repeat(runs, () => run(floodJob(20))));
    figures.push({ name: `${name}, 200 MB`, value: `${ms(time)}; ${(time / first.time).toFixed(1)} × ralphd's time` });
  }
  return figures;
};
