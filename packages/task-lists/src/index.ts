export { chainLengths } from './dependency-order.ts';
export { findTaskList } from './find-task-list.ts';
export { planFaults, readPlan } from './plan-faults.ts';
export { emptyTaskList, planFiles } from './plan-files.ts';
export { readTaskList } from './read-task-list.ts';
export type { TaskList, TextFile } from './task-list.ts';
