import { execa } from 'execa';

interface Options {
  seed: number;
  runs: number;
}

/** One line of the results. */
export interface Figure {
  name: string;
  value: string;
  target?: string;
}

export type Benchmark = (options: Options) => Promise<Figure[]>;

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)] ?? Number.NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

export const ms = (value: number): string => `${value.toFixed(value < 10 ? 1 : 0)} ms`;
export const mb = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function repeat<Value>(times: number, work: (run: number) => Promise<Value>): Promise<Value[]> {
  const values: Value[] = [];
  for (let run = 0; run < times; run++) values.push(await work(run));
  return values;
}

/** A figure from a run that went wrong is worse than none. */
export function insist(condition: boolean, what: string): void {
  if (!condition) throw new Error(`The benchmark is void: ${what}`);
}

/** ralphd waits for its own writes, and must not be timed waiting for the benchmark's. */
export async function flushDisk(): Promise<void> {
  await execa('sync');
}
