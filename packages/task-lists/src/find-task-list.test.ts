import { expect, test } from 'vitest';
import { findTaskList } from './index.ts';
import { project } from './project.fixture.ts';

const box = '- [ ] a';

test.each([
  [{ 'TODO.md': box, 'scripts/ralph/prd.json': [{ id: 1 }] }, 'scripts/ralph/prd.json'],
  [{ '.agent/tasks.json': [], '@fix_plan.md': '# Plan', 'Todo.md': box }, 'Todo.md'],
  [{ '.agent/tasks.json': '[{', 'TODO.md': box }, '.agent/tasks.json'],
  [{ 'TASKS.md': '- [x] a' }, 'TASKS.md'],
  [{ 'README.md': box }, null],
])('among %j it finds %s', async (files, path) => {
  expect(await findTaskList(project(files).read)).toBe(path);
});
