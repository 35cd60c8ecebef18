import { Argument } from 'commander';
import { type CommandSpec, json, option } from './command-spec.ts';
import { idArgument, text } from './values.ts';

const judgmentId = idArgument("the judgment's id");
const hostId = idArgument("the refused host's id, from host list");

export const inboxCommands: CommandSpec[] = [
  {
    name: 'judgment',
    summary: 'List and answer the questions that wait for you',
    examples: ['ralphd judgment list'],
    commands: [
      {
        name: 'list',
        summary: "List this project's open judgments",
        details: "Outside a repository it lists every project's.",
        examples: ['ralphd judgment list --json'],
        options: [option('--loop <loop>', "only this loop's", text), option('--all', 'the answered ones too'), json],
        load: async () => (await import('../actions/judgments.ts')).listJudgments,
      },
      {
        name: 'show',
        summary: 'Show a judgment with the work that it is about',
        examples: ['ralphd judgment show 4'],
        arguments: [judgmentId],
        options: [json],
        load: async () => (await import('../actions/judgments.ts')).showJudgment,
      },
      {
        name: 'answer',
        summary: 'Answer a judgment',
        details: 'The first answer wins.',
        examples: ['ralphd judgment answer 4 "Use SQLite"', 'ralphd judgment answer 4 2'],
        arguments: [judgmentId, new Argument('<answer>', 'an option, its number, or your own words').argParser(text)],
        options: [json],
        load: async () => (await import('../actions/judgments.ts')).answerJudgment,
      },
    ],
  },
  {
    name: 'hold',
    summary: "List and release the pauses on agents' accounts",
    examples: ['ralphd hold list'],
    commands: [
      {
        name: 'list',
        summary: 'List the holds, each with its fix',
        examples: ['ralphd hold list'],
        options: [json],
        load: async () => (await import('../actions/holds-and-hosts.ts')).listHolds,
      },
      {
        name: 'release',
        summary: 'Try the agent again now',
        examples: ['ralphd hold release 2'],
        arguments: [idArgument("the hold's id")],
        options: [json],
        load: async () => (await import('../actions/holds-and-hosts.ts')).releaseHold,
      },
    ],
  },
  {
    name: 'host',
    summary: 'Decide on the hosts that the sandbox refused',
    examples: ['ralphd host list'],
    commands: [
      {
        name: 'list',
        summary: 'List the refused hosts',
        examples: ['ralphd host list'],
        options: [json],
        load: async () => (await import('../actions/holds-and-hosts.ts')).listHosts,
      },
      {
        name: 'allow',
        summary: "Let the project's agents reach a refused host",
        examples: ['ralphd host allow 1'],
        arguments: [hostId],
        options: [json],
        load: async () => (await import('../actions/holds-and-hosts.ts')).allowHost,
      },
      {
        name: 'dismiss',
        summary: 'Keep refusing a host, and take it off the list',
        examples: ['ralphd host dismiss 1'],
        arguments: [hostId],
        options: [json],
        load: async () => (await import('../actions/holds-and-hosts.ts')).dismissHost,
      },
    ],
  },
];
