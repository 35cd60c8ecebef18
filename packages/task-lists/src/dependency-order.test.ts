import { taskSpec } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { chainLengths } from './index.ts';
import { project } from './project.fixture.ts';

test('a chain counts the longest line of open dependants', () => {
  const task = (id: string, ...dependsOn: string[]) => taskSpec({ id, title: id, dependsOn });
  const tasks = [
    task('c', 'b', 'a'),
    task('a'),
    task('b', 'a'),
    { ...task('d', 'c'), status: 'done' as const },
    task('e', 'gone'),
  ];
  expect(Object.fromEntries(chainLengths(tasks))).toEqual({ a: 3, b: 2, c: 1, d: 1, e: 1 });
});

test('a chain or a cycle of 10,000 tasks does not overflow the stack', async () => {
  const chain = (last: number[]) =>
    Array.from({ length: 10_000 }, (_, id) => ({ id, deps: id < 9999 ? [id + 1] : last }));
  const { tasks } = await project({ 'prd.json': chain([]) }).list();
  expect(chainLengths(tasks).get('9999')).toBe(10_000);
  await expect(project({ 'prd.json': chain([0]) }).list()).rejects.toThrow('7 → (9991 more) → 9999 → 0');
});
