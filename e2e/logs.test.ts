import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';
import { scriptAgent, taskProject, until } from './harness/index.ts';
import { standInClaude } from './harness/stand-in-claude.ts';
import { transcriptOf } from './harness/transcripts.ts';

const ralphd = sharedDaemon();
const logOf = (loopId: string, number: number): string =>
  join(ralphd.home, 'loops', loopId, `iterations/${number}/stdout.log`);

test('readable logs rotate by count, while every transcript is kept, compressed, until the loop is removed', async () => {
  const project = taskProject(['A', 'B', 'C'], {
    '.ralph/.env': 'RALPH_LOOP_MAX_LOGS=2\nRALPH_SWITCH_ON_EXHAUSTION=false\n',
  });
  const agent = scriptAgent(String.raw`touch $TASK.txt; printf "Did $TASK \377\n"; echo Oops >&2; claim`);
  const loop = await ralphd.run({ path: project.path, flags: agent.flags });

  await until('compression', () => !existsSync(logOf(loop.id, 3)));

  const folder = join(ralphd.home, 'logs', loop.project.id);
  const names = readdirSync(folder).sort();
  expect(names).toEqual([2, 3].map((n) => expect.stringMatching(new RegExp(`^\\d{8}-\\d{6}-.*-00000${n}\\.log$`))));
  expect(readFileSync(join(folder, names[1]), 'utf8')).toMatch(/started: 20.*Did C.*Oops.*ended: 20/s);
  expect(gunzipSync(readFileSync(`${logOf(loop.id, 1)}.gz`)).toString('latin1')).toBe(
    'Did A \xff\n<promise>COMPLETE</promise>\n',
  );
  expect(await transcriptOf(ralphd, loop.id, 1)).toContain('Did A');
  await ralphd.api.removeLoop({ loopId: loop.id, force: true });
  expect(existsSync(join(ralphd.home, 'loops', loop.id))).toBe(false);
});

test('old transcripts go only where the user chose a retention', async () => {
  const run = (flags = {}) =>
    ralphd.run({ path: taskProject(['A']).path, flags: { ...scriptAgent('touch A.txt; claim').flags, ...flags } });
  const [kept, expiring] = await Promise.all([run(), run({ retention: '1ms' })]);

  await ralphd.stop();
  await ralphd.start();

  await until('retention', () => !existsSync(join(logOf(expiring.id, 1), '..')));
  expect(await transcriptOf(ralphd, kept.id, 1)).toContain('COMPLETE');
});

test('a flood of output with a 50 MB line can be paged and stopped', async () => {
  const agent = standInClaude(
    `head -c 50000000 /dev/zero | tr '\\0' x; echo; yes "$(say 'More of the same.')" | head -n 200000; say Last.; mark flooded; wait_for never`,
  );
  const { id: loopId } = await ralphd.begin({ path: taskProject(['A']).path, flags: agent.flags });
  await agent.reached('flooded');

  const [{ id: iterationId }] = await ralphd.api.listIterations({ loopId });
  const [first, last] = await Promise.all(
    [{ after: 0 }, {}].map((place) => ralphd.api.readTranscript({ iterationId, ...place })),
  );
  await ralphd.api.stopLoop({ loopId, now: true });

  expect(JSON.stringify(first).length).toBeLessThan(100_000);
  expect(last.entries.at(-1)?.entry).toEqual({ type: 'text', text: 'Last.' });
  expect(await ralphd.ended(loopId)).toMatchObject({ state: 'stopped' });
});
