import { join } from 'node:path';
import type { Client } from '@ralphd/client';
import { prd, type Ralphd, scriptAgent } from '@ralphd/e2e';
import { createRepository } from '@ralphd/testkit';
import Sqlite from 'better-sqlite3';
import { type Benchmark, type Figure, median, ms, percentile, repeat, timed } from './measure.ts';
import { withDaemon } from './runners.ts';
import { taskIds } from './samples.ts';

const loopCount = 500;
const iterationsPerLoop = 200;

/** Copies one real loop's rows, spread over a year, since running 100,000 iterations would take hours. */
function multiply({ home }: Ralphd): void {
  const db = new Sqlite(join(home, 'ralphd.db'));
  const copy = (table: string, times: number, changed: Record<string, string>, where = '1'): void => {
    const columns = (db.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name);
    const values = columns.map((name) => changed[name] ?? `"${name}"`);
    db.exec(`with recursive copies(n) as (select 0 union all select n + 1 from copies where n + 1 < ${times})
      insert into ${table} select ${values.join(', ')} from copies, (select * from ${table} where ${where} order by rowid desc limit 1)`);
  };
  const total = loopCount * iterationsPerLoop;
  const ago = (steps: number): string => `${Date.now()} - (${steps} - n) * ${Math.floor((365 * 86_400_000) / steps)}`;
  const loopId = `'loop' || (n / ${iterationsPerLoop})`;
  db.transaction(() => {
    copy('loops', loopCount, { id: "'loop' || n", name: "'loop' || n", created_at: ago(loopCount) });
    copy('tasks', total, { loop_id: loopId, id: "'T' || n", position: 'n' }, 'shown');
    const summary = "'Rewrote module ' || n || ' and its tests, after reading ' || hex(randomblob(8))";
    copy('iterations', total, {
      id: 'null',
      loop_id: loopId,
      number: `n % ${iterationsPerLoop} + 1`,
      task_id: "'T' || n",
      summary,
      started_at: ago(total),
      transcript: "'compressed'",
    });
    copy(
      'events',
      5 * total,
      { seq: 'null', loop_id: `'loop' || (n / ${5 * iterationsPerLoop})` },
      'loop_id is not null',
    );
    for (const measure of ['iteration', 'landing', 'task'])
      copy('tallies', 8760, { hour: 'hour - (n + 1) * 3600000' }, `measure = '${measure}'`);
  })();
  db.close();
}

function readsOf(api: Client, projectId: string): Record<string, () => Promise<unknown>> {
  const loopId = 'loop250';
  return {
    status: () => api.getStatus({ projectId }),
    inbox: () => api.getInbox({}),
    loops: () => api.listLoops({}),
    'loop search': () => api.listLoops({ search: 'nowhere' }),
    loop: () => api.getLoop({ loopId }),
    tasks: () => api.listTasks({ loopId }),
    events: () => api.listEvents({ loopId }),
    timeline: () => api.getTimeline({ loopId }),
    iterations: () => api.listIterations({ projectId }),
    'old iterations': () => api.listIterations({ projectId, before: 500 }),
    "a loop's iterations": () => api.listIterations({ loopId }),
    'search for a common word': () => api.listIterations({ projectId, search: 'module' }),
    'search for a rare word': () => api.listIterations({ projectId, search: 'module 4242 ' }),
    'search for nothing': () => api.listIterations({ search: 'zebra' }),
    'search for two letters': () => api.listIterations({ search: 'zq' }),
    iteration: () => api.getIteration({ iterationId: 1 }),
    transcript: () => api.readTranscript({ iterationId: 1 }),
    diff: () => api.getIterationDiff({ iterationId: 1 }),
    judgments: () => api.listJudgments({ projectId, all: true }),
    'weekly report': () => api.getReport({ projectId }),
    'yearly report': () => api.getReport({ projectId, since: '365d' }),
    settings: () => api.getProjectSettings({ projectId }),
  };
}

export const history: Benchmark = () =>
  withDaemon(async (ralphd) => {
    const { path } = createRepository({ 'prd.json': prd(taskIds(2)) });
    const { project } = await ralphd.run({
      path,
      flags: { ...scriptAgent('touch $TASK; claim').flags, checks: ['true'] },
    });
    await ralphd.stop();
    multiply(ralphd);
    const start = await timed(() => ralphd.start());

    const reads: { name: string; p95: number }[] = [];
    for (const [name, read] of Object.entries(readsOf(ralphd.api, project.id))) {
      await repeat(5, read);
      reads.push({ name, p95: percentile(await repeat(60, () => timed(read)), 0.95) });
    }
    const figures: Figure[] = reads
      .toSorted((a, b) => b.p95 - a.p95)
      .map(({ name, p95 }) => ({ name: `API: ${name}`, value: `p95 ${ms(p95)}`, target: '20 ms' }));
    const status = median(await repeat(9, () => timed(() => ralphd.cli(path, ['status']))));
    return [
      ...figures,
      { name: 'ralphd status', value: ms(status), target: '150 ms' },
      { name: 'ralphd start', value: ms(start), target: '500 ms' },
    ];
  });
