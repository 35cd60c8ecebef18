import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { type Benchmark, mb, median, ms, repeat, timed } from './measure.ts';
import { cpuMs, residentBytes } from './memory.ts';
import { withDaemon } from './runners.ts';

const idleSeconds = 20;

export const startup: Benchmark = () =>
  withDaemon(async (ralphd) => {
    const starts = await repeat(7, async () => {
      await ralphd.stop();
      return timed(() => ralphd.start());
    });
    const status = await repeat(15, () => timed(() => ralphd.cli('/', ['status'])));
    const node = await repeat(15, () =>
      timed(() => execa(process.execPath, ['-e', '0'], { env: ralphd.env, extendEnv: false })),
    );
    await sleep(idleSeconds * 1000);
    const before = cpuMs(ralphd.pid);
    await sleep(idleSeconds * 1000);
    return [
      { name: 'ralphd start', value: ms(median(starts)), target: '500 ms' },
      { name: 'ralphd status', value: `${ms(median(status))} (Node alone: ${ms(median(node))})`, target: '150 ms' },
      {
        name: 'The idle daemon',
        value: `${mb(residentBytes(ralphd.pid))}, and ${cpuMs(ralphd.pid) - before} ms of CPU in ${idleSeconds} s`,
        target: '100 MB, no polling',
      },
    ];
  });
