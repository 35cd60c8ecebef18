import { Argument } from 'commander';
import { type CommandSpec, json, option } from './command-spec.ts';
import { sprintFlags, startFlags, viewFlags } from './loop-flags.ts';
import { loopArgument, text } from './values.ts';

export const startCommands: CommandSpec[] = [
  {
    name: 'run',
    summary: 'Work toward an outcome, or through a task list',
    details:
      'With nothing given, it takes the task list, else the prompt file, else asks for the outcome. ' +
      'Ctrl-C stops after this iteration, a second stops now, and closing the terminal leaves the loop running.',
    examples: [
      'ralphd run "Add a dark theme, with tests" --max-budget-usd 20',
      'ralphd run --tasks prd.json --parallel 3 --review',
      'ralphd run -n 50 --prompt-file PROMPT.md --check "make test"',
      'ralphd run --tasks -a claude -- --append-system-prompt "Be brief"',
    ],
    arguments: [new Argument('[outcome]', 'what should be true when the loop ends')],
    options: [
      option('--prompt-file <file>', 'a prompt, reread before each iteration', text).conflicts('tasks'),
      option('--tasks [file]', 'a task list (default: the one found)', text),
      ...startFlags,
    ],
    takesAgentArgs: true,
    load: async () => (await import('../actions/start-loop.ts')).run,
  },
  {
    name: 'plan',
    summary: 'Turn requirements into a PRD and tasks, for review',
    details: 'Work begins once you approve the plan.',
    examples: ['ralphd plan "A recipe site with search and favourites"', 'ralphd plan --file requirements.md'],
    arguments: [new Argument('[requirements]', 'what you want, as roughly as you like')],
    options: [option('--file <file>', 'read the requirements from a file', text), ...startFlags],
    takesAgentArgs: true,
    load: async () => (await import('../actions/start-loop.ts')).plan,
    commands: [
      {
        name: 'show',
        summary: 'Print the PRD and every task',
        examples: ['ralphd plan show'],
        arguments: [loopArgument],
        options: [json],
        load: async () => (await import('../actions/plan-review.ts')).showPlan,
      },
      {
        name: 'approve',
        summary: 'Approve the plan and begin the work',
        examples: ['ralphd plan approve'],
        arguments: [loopArgument],
        options: [json],
        load: async () => (await import('../actions/plan-review.ts')).approvePlan,
      },
      {
        name: 'revise',
        summary: 'Send the plan back with the changes that you want',
        examples: ['ralphd plan revise "Drop the accounts, and split the search task"'],
        arguments: [new Argument('<changes>', 'what to change').argParser(text), loopArgument],
        options: [json],
        load: async () => (await import('../actions/plan-review.ts')).revisePlan,
      },
    ],
  },
  {
    name: 'sprint',
    summary: 'Improve the codebase with a team of roles and a Director',
    examples: [
      'ralphd sprint --focus "Error handling is inconsistent"',
      'ralphd sprint --from-backlog --sprints 2 --blitz 3 --max-budget-usd 15',
    ],
    options: [...startFlags, ...sprintFlags],
    takesAgentArgs: true,
    load: async () => (await import('../actions/start-loop.ts')).sprint,
  },
  {
    name: 'demo',
    summary: 'Watch a loop on a sample project',
    details: 'The agent is scripted, so it needs no account and no sandbox. It waits for your answer to one question.',
    examples: ['ralphd demo'],
    options: viewFlags,
    load: async () => (await import('../actions/start-loop.ts')).demo,
  },
];
