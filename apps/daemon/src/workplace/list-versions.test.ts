import { taskSpec } from '@ralphd/contracts';
import { planFiles, readTaskList } from '@ralphd/task-lists';
import { expect, test } from 'vitest';
import { ListVersions } from './list-versions.ts';

const path = '.agent/tasks.json';

test('however long the list, a landing reads its one file and parses nothing', async () => {
  const tasks = Array.from({ length: 1000 }, (_, index) => taskSpec({ id: `TASK-${index + 1}`, title: 'Do it' }));
  const files = new Map(planFiles({ prd: '', summary: '', tasks }).map((file) => [file.path, file.content]));
  const asked = [];
  const read = async (name) => {
    asked.push(name);
    return files.get(name) ?? null;
  };
  const list = await readTaskList(path, read);
  const versions = new ListVersions();
  versions.startFrom(list);
  asked.length = 0;

  for (const id of ['TASK-7', 'TASK-900', 'TASK-1']) {
    const version = await versions.read(path, read);
    expect(version.list).toBe(list);
    for (const file of await versions.update(version, read, [], [id])) files.set(file.path, file.content);
  }

  expect(asked).toEqual([path, path, path]);
  const done = (await readTaskList(path, read)).tasks.filter(({ status }) => status === 'done');
  expect(done.map(({ id }) => id)).toEqual(['TASK-1', 'TASK-7', 'TASK-900']);
});
