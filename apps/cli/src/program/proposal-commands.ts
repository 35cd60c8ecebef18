import { Argument } from 'commander';
import { type CommandSpec, json, option } from './command-spec.ts';
import { startFlags } from './loop-flags.ts';
import { commaList, count, idArgument, proposalStatuses, text } from './values.ts';

const listFlags = [option('--status <status>', 'only these').choices(proposalStatuses), json];

function decisions(group: string): CommandSpec[] {
  const shared = { arguments: [idArgument("the proposal's id")], options: [json] };
  return [
    {
      name: 'approve',
      summary: 'Approve a proposal',
      examples: [`ralphd ${group} approve 7`],
      ...shared,
      load: async () => (await import('../actions/proposals.ts')).approveProposal,
    },
    {
      name: 'reject',
      summary: 'Reject a proposal, so that it is not made again',
      examples: [`ralphd ${group} reject 7`],
      ...shared,
      load: async () => (await import('../actions/proposals.ts')).rejectProposal,
    },
  ];
}

const proposal: CommandSpec[] = [
  {
    name: 'add',
    summary: 'Queue a proposal; a repeat is merged',
    examples: ['ralphd proposal add --title "Cache the search index" --category performance'],
    arguments: [new Argument('[summary]', 'the same as --title').argParser(text)],
    options: [
      option('--title <text>', 'what to improve', text),
      option('--category <name>', 'such as performance', text),
      option('--description <text>', 'why, and how', text),
      json,
    ],
    load: async () => (await import('../actions/proposals.ts')).addProposal,
  },
  {
    name: 'list',
    summary: 'List the proposals, newest first',
    examples: ['ralphd proposal list --status approved'],
    options: listFlags,
    load: async () => (await import('../actions/proposals.ts')).listProposals('code'),
  },
  {
    name: 'review',
    summary: 'Go through the pending proposals, one key each',
    examples: ['ralphd proposal review'],
    load: async () => (await import('../actions/proposals.ts')).reviewProposals('code'),
  },
  ...decisions('proposal'),
  {
    name: 'apply',
    summary: 'Start a task loop on approved proposals',
    examples: ['ralphd proposal apply', 'ralphd proposal apply 7 9 --parallel 2'],
    arguments: [new Argument('[ids...]', 'the proposals (default: all that are approved)').argParser(idList)],
    options: startFlags,
    load: async () => (await import('../actions/start-loop.ts')).applyProposals,
  },
];

function idList(value: string, before: number[] = []): number[] {
  return [...before, ...commaList(value).map(count)];
}

const topicId = idArgument("the topic's id");

const topic: CommandSpec[] = [
  {
    name: 'list',
    summary: 'List the topics',
    examples: ['ralphd topic list'],
    load: async () => (await import('../actions/topics.ts')).listTopics,
  },
  {
    name: 'park',
    summary: 'Add a topic to the backlog',
    examples: ['ralphd topic park "Start-up time"'],
    arguments: [new Argument('<text>', "a later sprint's focus").argParser(text)],
    load: async () => (await import('../actions/topics.ts')).parkTopic,
  },
  {
    name: 'pick',
    summary: 'Make a topic the next that sprint --from-backlog takes',
    examples: ['ralphd topic pick 3'],
    arguments: [topicId],
    load: async () => (await import('../actions/topics.ts')).pickTopic,
  },
  {
    name: 'rm',
    summary: 'Drop a topic',
    examples: ['ralphd topic rm 3'],
    arguments: [topicId],
    load: async () => (await import('../actions/topics.ts')).removeTopic,
  },
];

export const proposalCommands: CommandSpec[] = [
  {
    name: 'proposal',
    summary: 'Review and apply the improvements that agents suggest',
    examples: ['ralphd proposal review'],
    commands: proposal,
  },
  {
    name: 'topic',
    summary: 'Keep a backlog of topics for sprints',
    examples: ['ralphd topic list'],
    commands: topic.map((spec) => ({ ...spec, options: [json] })),
  },
  {
    name: 'self-improve',
    summary: "Review proposals about the loop's own guidance",
    details: 'Approving one writes its patch to your checkout.',
    examples: ['ralphd self-improve review'],
    commands: [
      {
        name: 'list',
        summary: 'List the proposals about guidance',
        examples: ['ralphd self-improve list'],
        options: listFlags,
        load: async () => (await import('../actions/proposals.ts')).listProposals('guidance'),
      },
      {
        name: 'review',
        summary: 'Go through the pending patches, one key each',
        examples: ['ralphd self-improve review'],
        load: async () => (await import('../actions/proposals.ts')).reviewProposals('guidance'),
      },
      ...decisions('self-improve'),
    ],
  },
];
