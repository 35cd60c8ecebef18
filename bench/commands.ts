import { type Ralphd, scriptAgent } from '@ralphd/e2e';
import { createRepository } from '@ralphd/testkit';
import { type Benchmark, flushDisk, insist, ms, timed } from './measure.ts';
import { withDaemon } from './runners.ts';
import { prdList, sourceFiles } from './samples.ts';

/** A user's day, in order. Each command is timed once, from launch to exit. */
async function timesOf(ralphd: Ralphd, files: Record<string, string>): Promise<Map<string, number>> {
  const { path } = createRepository(files);
  const { args } = scriptAgent('touch $TASK; claim');
  const commands: [name: string, more: string[], exitCode?: number][] = [
    ['preflight', args],
    ['init', []],
    ['task list', []],
    ['run -n 2', [...args, '--check', 'true'], 1],
    ['status', []],
    ['loop show', []],
    ['task list --json', []],
    ['logs', []],
    ['task add', ['One more']],
    ['steer', ['Mind the edges']],
    ['report', []],
    ['export', []],
    ['loop rewind --to 1', []],
    ['loop stop', []],
    ['loop merge', []],
    ['loop rm --force', []],
  ];
  await flushDisk();
  const times = new Map<string, number>();
  for (const [name, more, expected = 0] of commands) {
    const run = async (): Promise<void> => {
      const { exitCode, all } = await ralphd.cli(path, [...name.split(' '), ...more]);
      insist(exitCode === expected, `${name}: ${all}`);
    };
    times.set(name, await timed(run));
  }
  return times;
}

export const commands: Benchmark = () =>
  withDaemon(async (ralphd) => {
    const small = await timesOf(ralphd, prdList(10));
    const large = await timesOf(ralphd, { ...prdList(10_000), ...sourceFiles(50_000) });
    return [...small].map(([name, time]) => ({
      name: `ralphd ${name}`,
      value: `${ms(time)}; with 50,000 files and 10,000 tasks, ${ms(large.get(name) ?? 0)}`,
    }));
  });
