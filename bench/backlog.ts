import { randomInt, randomLcg, randomLogNormal } from 'd3-random';
import { type Benchmark, type Figure, median, repeat } from './measure.ts';
import { type Job, peerRunners, type Runner, ralphdRunner, withDaemon } from './runners.ts';
import { standIn } from './stand-in.ts';

const taskCount = 24;
const lanes = 4;
const meanMs = 800;
const sigma = 0.9;

type Backlog = (Job['tasks'][number] & { ms: number })[];

/** Log-normal lengths; each task needs up to two of the eight before it. */
function backlogOf(seed: number): Backlog {
  const source = randomLcg(seed);
  const length = randomLogNormal.source(source)(Math.log(meanMs) - sigma ** 2 / 2, sigma);
  const pick = (from: number, below: number): number => randomInt.source(source)(from, below)();
  return Array.from({ length: taskCount }, (_, index) => {
    const needs = Array.from(
      { length: index === 0 ? 0 : pick(0, 3) },
      () => `T${pick(Math.max(0, index - 8), index) + 1}`,
    );
    return { id: `T${index + 1}`, dependsOn: [...new Set(needs)], ms: Math.round(length()) };
  });
}

/** The larger of the critical path and the total time over the lanes. */
function boundOf(backlog: Backlog, checkMs: number): number {
  const ends = new Map<string, number>();
  for (const { id, dependsOn, ms } of backlog)
    ends.set(id, ms + checkMs + Math.max(0, ...dependsOn.map((need) => ends.get(need) ?? 0)));
  return Math.max(...ends.values(), backlog.reduce((sum, { ms }) => sum + ms + checkMs, 0) / lanes);
}

async function ratioOf(run: Runner, seed: number, checkMs: number): Promise<number> {
  const tasks = backlogOf(seed);
  const lengths = Object.fromEntries(tasks.map(({ id, ms }) => [`lengths/${id}`, `${ms / 1000}\n`]));
  const agent = standIn('read -r seconds < "$here/lengths/$task"; sleep "$seconds"', lengths);
  const check = checkMs > 0 ? `sleep ${checkMs / 1000}` : 'test -s prd.json';
  const job = { tasks: tasks.map(({ id, dependsOn }) => ({ id, dependsOn })), agent, parallel: lanes, check };
  return (await run(job)) / boundOf(tasks, checkMs);
}

export const backlog: Benchmark = async ({ seed, runs }) => {
  const figure = async (
    name: string,
    run: Runner,
    checkMs: number,
    target?: string,
  ): Promise<Figure & { ratio: number }> => {
    const ratios = await repeat(runs, (offset) => ratioOf(run, seed + offset, checkMs));
    const ratio = median(ratios);
    return {
      name,
      ratio,
      target,
      value: `${ratio.toFixed(2)} × the bound (${ratios.map((each) => each.toFixed(2)).join(', ')})`,
    };
  };
  const own = await withDaemon(async (ralphd) => [
    await figure('ralphd', ralphdRunner(ralphd, 'none'), 0, '1.15 ×'),
    await figure('ralphd, sandboxed', ralphdRunner(ralphd, 'native'), 0),
    await figure('ralphd, with a check of half a task', ralphdRunner(ralphd, 'none'), meanMs / 2, '1.3 ×'),
    await figure('ralphd, with that check, sandboxed', ralphdRunner(ralphd, 'native'), meanMs / 2),
  ]);
  const peers: Figure[] = [];
  for (const [name, run] of Object.entries(await peerRunners())) {
    const { value, ratio } = await figure(name, run, 0);
    peers.push({ name, value: `${value}; ${(ratio / (own[0]?.ratio ?? 1)).toFixed(1)} × ralphd's time` });
  }
  return [...own, ...peers];
};
