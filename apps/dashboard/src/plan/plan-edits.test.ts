import { type TaskSpec, taskSpec } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { dropped, moved, split } from './plan-edits.ts';

const middle = taskSpec({ id: 'T-02', title: 'b', priority: 2, dependsOn: ['T-01'], check: 'npm test' });
const tasks = [
  taskSpec({ id: 'T-01', title: 'a', priority: 1 }),
  middle,
  taskSpec({ id: 'T-03', title: 'c', priority: 3, dependsOn: ['T-02'] }),
];
const graphOf = (list: TaskSpec[]) => list.map(({ id, dependsOn }) => `${id}<${dependsOn}`);

test('a task that moves up also takes the earlier priority', () => {
  expect(moved(tasks, 2, -1).map(({ id, priority }) => `${id}:${priority}`)).toEqual(['T-01:1', 'T-03:2', 'T-02:3']);
  expect(moved(tasks, 0, -1)).toBe(tasks);
});

test('dropping a task hands its dependencies to its dependants', () => {
  expect(graphOf(dropped(tasks, middle))).toEqual(['T-01<', 'T-03<T-01']);
});

test('after a split, dependants wait for both parts and the last part has the check', () => {
  const part = (title: string) => ({ title, steps: [], criteria: [title] });
  const after = split(tasks, middle, part('one'), part('two'));
  expect(graphOf(after)).toEqual(['T-01<', 'T-02<T-01', 'T-04<T-02', 'T-03<T-04']);
  expect(after.slice(1, 3).map(({ check }) => check)).toEqual([undefined, 'npm test']);
});
