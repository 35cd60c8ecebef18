// Usage: npm run bench -- [NAME...] [--seed N] [--runs N]
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { openScratchRoot } from '@ralphd/testkit';
import { backlog } from './backlog.ts';
import { commands } from './commands.ts';
import { dashboard } from './dashboard.ts';
import { flood } from './flood.ts';
import { gap } from './gap.ts';
import { history } from './history.ts';
import { live } from './live.ts';
import type { Benchmark } from './measure.ts';
import { soak } from './soak.ts';
import { startup } from './startup.ts';

const usual: Record<string, Benchmark> = { backlog, flood, gap, live, history, startup, commands, dashboard };
const benchmarks: Record<string, Benchmark> = { ...usual, soak };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, runs: { type: 'string', default: '3' } },
});
const unknown = positionals.find((name) => !(name in benchmarks));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(benchmarks).join(', ')}.`);
  process.exit(64);
}

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}, seed ${values.seed}`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(usual)) {
  const removeScratch = openScratchRoot();
  try {
    const figures = (await benchmarks[name]?.({ seed: Number(values.seed), runs: Number(values.runs) })) ?? [];
    console.log(`\n## ${name}\n\n| Work | Measured | Target |\n| --- | --- | --- |`);
    for (const figure of figures) console.log(`| ${figure.name} | ${figure.value} | ${figure.target ?? ''} |`);
  } finally {
    removeScratch();
  }
}
