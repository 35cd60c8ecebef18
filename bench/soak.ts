import { setTimeout as sleep } from 'node:timers/promises';
import { prd } from '@ralphd/e2e';
import { createRepository } from '@ralphd/testkit';
import { type Benchmark, type Figure, insist, mb, repeat } from './measure.ts';
import { cpuMs, openFiles, residentBytes } from './memory.ts';
import { withDaemon } from './runners.ts';
import { taskIds } from './samples.ts';

const loops = 20;
const iterations = 5000;

/** The daemon's CPU time per iteration holds its ticks, so if that is flat, so are they. */
export const soak: Benchmark = () =>
  withDaemon(async (ralphd) => {
    const agentCommand = 'echo $RALPHD_ITERATION > work; echo "<promise>COMPLETE</promise>"';
    const started = await repeat(loops, () => {
      const { path } = createRepository({ 'prd.json': prd(taskIds(iterations / loops)) });
      return ralphd.begin({ path, flags: { agent: 'command', agentCommand, sandbox: 'none', checks: ['true'] } });
    });
    const figures: Figure[] = [];
    let last = { done: 0, cpu: cpuMs(ralphd.pid) };
    for (let live = loops; live > 0; await sleep(500)) {
      const done = (await ralphd.api.listIterations({ limit: 1 }))[0]?.id ?? 0;
      live = (await ralphd.api.listLoops({ live: true, limit: 1 })).length;
      if (done < (figures.length + 0.98) * 1000) continue;
      const cpu = cpuMs(ralphd.pid);
      const perIteration = ((cpu - last.cpu) / (done - last.done)).toFixed(0);
      figures.push({
        name: `After ${done} iterations`,
        value: `${mb(residentBytes(ralphd.pid))}, ${openFiles(ralphd.pid)} open files, ${perIteration} ms of CPU an iteration`,
        target: 'flat',
      });
      last = { done, cpu };
    }
    for (const { id } of started)
      insist((await ralphd.ended(id)).state === 'complete', `a loop did not complete: ${ralphd.log()}`);
    await sleep(40_000);
    return [
      ...figures,
      { name: 'Idle again', value: `${mb(residentBytes(ralphd.pid))}, ${openFiles(ralphd.pid)} open files` },
    ];
  });
