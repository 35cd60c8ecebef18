import { Argument } from 'commander';
import { type CommandSpec, json, option } from './command-spec.ts';
import { agentFlags, landingFlags, limitFlags, noWait } from './loop-flags.ts';
import { count, loopArgument, text, whole } from './values.ts';

export const loopOption = option('--loop <loop>', loopArgument.description, text);

const changeableFlags = [json, ...limitFlags, ...agentFlags, ...landingFlags];

const aboutOneLoop: CommandSpec[] = [
  {
    name: 'show',
    summary: "Show a loop's state, checks, notes and disk use",
    examples: ['ralphd loop show'],
    load: async () => (await import('../actions/loop-reports.ts')).showLoop,
  },
  {
    name: 'attach',
    summary: 'Follow a loop, and exit as run does',
    examples: ['ralphd loop attach', 'ralphd loop attach dark-theme --no-wait'],
    options: [noWait, json],
    load: async () => (await import('../actions/start-loop.ts')).attach,
  },
  {
    name: 'pause',
    summary: 'Start nothing new until the loop is resumed',
    examples: ['ralphd loop pause'],
    load: async () => (await import('../actions/loop-control.ts')).pauseLoop,
  },
  {
    name: 'resume',
    summary: 'Go on with a paused or ended loop',
    details: 'A limit counts what the loop has used so far, so raise the one that ended it.',
    examples: ['ralphd loop resume', 'ralphd loop resume -n 30 --max-budget-usd 40'],
    options: changeableFlags,
    takesAgentArgs: true,
    load: async () => (await import('../actions/loop-flags.ts')).resumeLoop,
  },
  {
    name: 'set',
    summary: "Change a loop's flags, from its next iteration on",
    examples: ['ralphd loop set --parallel 4 --tier high'],
    options: changeableFlags,
    takesAgentArgs: true,
    load: async () => (await import('../actions/loop-flags.ts')).changeLoop,
  },
  {
    name: 'stop',
    summary: 'Stop after this iteration; the work is kept',
    examples: ['ralphd loop stop', 'ralphd loop stop --now'],
    options: [option('--now', 'interrupt the agent, and return once the loop has stopped'), json],
    load: async () => (await import('../actions/loop-control.ts')).stopLoop,
  },
  {
    name: 'rewind',
    summary: 'Move the branch back to just after an iteration, and pause',
    details: 'Later work stays under a ref.',
    examples: ['ralphd loop rewind --to 3'],
    options: [
      option('--to <iteration>', "the iteration's number, or 0 for the start", whole).makeOptionMandatory(),
      json,
    ],
    load: async () => (await import('../actions/loop-control.ts')).rewindLoop,
  },
  {
    name: 'merge',
    summary: "Bring the loop's branch into your checkout",
    details: 'It never overwrites an edit of yours.',
    examples: ['ralphd loop merge'],
    load: async () => (await import('../actions/loop-control.ts')).mergeLoop,
  },
  {
    name: 'pr',
    summary: 'Push the branch and open a pull request with gh',
    examples: ['ralphd loop pr'],
    load: async () => (await import('../actions/loop-control.ts')).openPullRequest,
  },
  {
    name: 'rm',
    summary: 'Delete an ended loop, with its lanes and transcripts',
    examples: ['ralphd loop rm dark-theme'],
    options: [option('--force', 'even with work that is not merged or not landed'), json],
    load: async () => (await import('../actions/loop-control.ts')).removeLoop,
  },
];

export const loopCommands: CommandSpec[] = [
  {
    name: 'status',
    summary: "Show the project's health",
    details: "Outside a repository it shows every project. It doesn't start the daemon.",
    examples: ['ralphd status', 'ralphd status --json'],
    options: [json],
    load: async () => (await import('../actions/status.ts')).showStatus,
  },
  {
    name: 'loop',
    summary: 'List, follow, control and merge loops',
    examples: ['ralphd loop list', 'ralphd loop merge'],
    commands: [
      {
        name: 'list',
        summary: "List this project's loops, newest first",
        examples: ['ralphd loop list', 'ralphd loop list --all --json'],
        options: [option('--all', "every project's"), json],
        load: async () => (await import('../actions/loop-reports.ts')).listLoops,
      },
      ...aboutOneLoop.map((spec) => ({ arguments: [loopArgument], options: [json], ...spec })),
    ],
  },
  {
    name: 'steer',
    summary: 'Give guidance to the next iteration',
    examples: ['ralphd steer "Use the existing Button component"', 'ralphd steer "Leave the schema alone" --now'],
    arguments: [new Argument('<text>', 'the guidance').argParser(text)],
    options: [option('--now', 'interrupt the agent, keeping its work'), loopOption, json],
    load: async () => (await import('../actions/loop-control.ts')).steerLoop,
  },
  {
    name: 'logs',
    summary: "Print an iteration's transcript",
    examples: ['ralphd logs --follow', 'ralphd logs dark-theme --iteration 2 --raw'],
    arguments: [loopArgument],
    options: [
      option('-f, --follow', 'keep printing; without --iteration, until the loop ends'),
      option('--iteration <n>', "the iteration's number (default: the latest)", count),
      option('--raw', "the agent's exact bytes; on a terminal, without control sequences"),
      option('--json', "print only JSON: the transcript's entries").conflicts(['follow', 'raw']),
    ],
    load: async () => (await import('../actions/logs.ts')).printLogs,
  },
  {
    name: 'visualize',
    summary: 'Draw a timeline of roles, Director decisions and judgments',
    examples: ['ralphd visualize'],
    arguments: [loopArgument],
    options: [json],
    load: async () => (await import('../actions/timeline.ts')).showTimeline,
  },
];
