import { Argument } from 'commander';
import { type CommandSpec, json, option } from './command-spec.ts';
import { loopOption } from './loop-commands.ts';
import { commaList, repeated, text, whole } from './values.ts';

const taskId = new Argument('<id>', "the task's id in its file").argParser(text);

const fieldFlags = [
  option('--description <text>', 'what to do'),
  option('--step <text>', 'a step; repeat it for more', repeated),
  option('--criterion <text>', 'an acceptance criterion; repeat it for more', repeated),
  option('--check <command>', "the task's own check", text),
  option('--priority <n>', 'lower goes first', whole),
  option('--depends-on <ids>', 'tasks that must land first, such as US-1,US-2', commaList),
  option('--tasks <file>', "the task list (default: the live loop's, else the one found)", text),
  json,
];

export const taskCommand: CommandSpec = {
  name: 'task',
  summary: 'List, add, edit, retry and skip tasks',
  examples: ['ralphd task list'],
  commands: [
    {
      name: 'list',
      summary: "List a loop's tasks, or a file's",
      details: "Where the newest loop has no tasks, or is complete and merged, it lists the file's.",
      examples: ['ralphd task list', 'ralphd task list --tasks prd.json --json'],
      options: [option('--tasks [file]', 'read a task list, with no loop', text).conflicts('loop'), loopOption, json],
      load: async () => (await import('../actions/tasks.ts')).listTasks,
    },
    {
      name: 'show',
      summary: "Show one of a loop's tasks with its spec",
      examples: ['ralphd task show US-3'],
      arguments: [taskId],
      options: [loopOption, json],
      load: async () => (await import('../actions/tasks.ts')).showTask,
    },
    {
      name: 'add',
      summary: 'Add a task to the task list',
      examples: ['ralphd task add "Export as CSV" --criterion "Commas are quoted" --depends-on US-2'],
      arguments: [new Argument('<title>', "the task's title").argParser(text)],
      options: fieldFlags,
      load: async () => (await import('../actions/tasks.ts')).addTask,
    },
    {
      name: 'edit',
      summary: 'Change a task in the task list',
      details: 'Each flag replaces that field.',
      examples: ['ralphd task edit US-3 --priority 1 --check "npm test -- export"'],
      arguments: [taskId],
      options: [option('--title <text>', 'the new title', text), ...fieldFlags],
      load: async () => (await import('../actions/tasks.ts')).editTask,
    },
    {
      name: 'retry',
      summary: 'Give a failed or skipped task fresh attempts',
      examples: ['ralphd task retry US-3'],
      arguments: [taskId],
      options: [loopOption, json],
      load: async () => (await import('../actions/tasks.ts')).retryTask,
    },
    {
      name: 'skip',
      summary: 'Leave a task out; its dependants go on without it',
      examples: ['ralphd task skip US-3'],
      arguments: [taskId],
      options: [loopOption, json],
      load: async () => (await import('../actions/tasks.ts')).skipTask,
    },
  ],
};
