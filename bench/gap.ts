import type { SettingsLayer } from '@ralphd/contracts';
import type { Ralphd } from '@ralphd/e2e';
import { createRepository } from '@ralphd/testkit';
import { type Benchmark, type Figure, flushDisk, insist, median, ms, repeat } from './measure.ts';
import { withAgent, withDaemon } from './runners.ts';
import { prdList, sourceFiles, specList } from './samples.ts';
import { standIn } from './stand-in.ts';

const iterations = 30;

/** From one agent's exit to the next one's start, with the snapshot, a check and the landing between them. */
async function gapOf(
  ralphd: Ralphd,
  files: Record<string, string>,
  more: SettingsLayer = {},
): Promise<{ gap: number; promptBytes: number }> {
  const agent = standIn('sleep 0.05');
  const { path } = createRepository(files);
  await flushDisk();
  const flags: SettingsLayer = {
    agent: 'claude',
    sandbox: 'none',
    checks: ['true'],
    maxIterations: iterations,
    access: { write: [agent.folder] },
    ...more,
  };
  const { id } = await ralphd.begin({ path, flags, env: withAgent(ralphd, agent) });
  // Asking the daemon would be part of what is measured.
  while (agent.calls().length < iterations && (await ralphd.api.listLoops({ live: true })).length > 0)
    await new Promise((wake) => setTimeout(wake, 1000));
  insist((await ralphd.ended(id)).landings === iterations, 'not every iteration landed');
  const calls = agent.calls();
  const [last] = await ralphd.api.listIterations({ loopId: id, limit: 1 });
  const { prompt } = await ralphd.api.getIteration({ iterationId: last?.id ?? 0 });
  return {
    gap: median(calls.slice(1).map(({ start }, index) => start - (calls[index]?.end ?? 0))),
    promptBytes: Buffer.byteLength(prompt),
  };
}

export const gap: Benchmark = ({ runs }) =>
  withDaemon(async (ralphd) => {
    const cases: [string, () => Record<string, string>, SettingsLayer, string?][] = [
      ['30 tasks', () => prdList(30), {}, '60 ms; a prompt under 6 KB'],
      ['30 tasks, sandboxed', () => prdList(30), { sandbox: 'native' }, '150 ms'],
      ['30 tasks, --auto-merge', () => prdList(30), { autoMerge: true }],
      ['1,000 tasks', () => prdList(1000), {}, '1.5 × that of 30'],
      ['1,000 tasks, each with a spec file', () => specList(1000), {}],
      ['10,000 tasks', () => prdList(10_000), {}, 'grows no faster than the file'],
      ['30 tasks in 50,000 files', () => ({ ...prdList(30), ...sourceFiles(50_000) }), {}],
    ];
    await repeat(runs, () => gapOf(ralphd, prdList(30)));
    const figures: Figure[] = [];
    for (const [name, files, flags, target] of cases) {
      const { gap: time, promptBytes } = await gapOf(ralphd, files(), flags);
      figures.push({ name, value: `${ms(time)}; prompt of ${promptBytes} bytes`, target });
    }
    return figures;
  });
