import { z } from 'zod';
import { Grant, PreflightItem } from './access.ts';
import { AgentName } from './agent.ts';
import { CallerEnvironment, Flags, LoopPreview, LoopRequest, ProjectSettings, Text } from './commands.ts';
import type { EndpointName } from './endpoints.ts';
import { Hold, Inbox, Judgment, Proposal, ProposalStatus, Topic } from './inbox.ts';
import { Report, TimelineItem } from './report.ts';
import { Duration } from './settings.ts';
import { NewTask, Plan, TaskEdit } from './task.ts';
import {
  Diff,
  Iteration,
  IterationDetail,
  Loop,
  LoopDetail,
  Note,
  Project,
  Screenshot,
  StateEvent,
  Task,
  TaskDetail,
  TranscriptPage,
} from './views.ts';

export interface Route {
  summary: string;
  /** Fields named in the path go there; the rest go in the query (GET, DELETE) or the JSON body. */
  input: z.ZodObject;
  /** `bytes` is a download. */
  output: z.ZodType | 'bytes';
}

function route<Shape extends z.ZodRawShape, Output extends Route['output']>(
  summary: string,
  input: Shape,
  output: Output,
) {
  return { summary, input: z.strictObject(input), output };
}

const number = z.coerce.number<number>().int().nonnegative();
const flag = z.union([z.boolean(), z.stringbool()]).optional();
const limit = number.max(1000).optional();
const project = { projectId: z.string() };
const anyProject = { projectId: z.string().optional() };
const loop = { loopId: z.string() };
const task = { ...loop, taskId: z.string() };
const iteration = { iterationId: number };
const taskFile = { ...project, file: z.string().optional() };
const Done = z.object({ message: z.string() });

export const api = {
  getStatus: route(
    'The daemon, the newest loops and what waits for a person',
    anyProject,
    z.object({
      daemon: z.object({ pid: z.number(), url: z.string(), version: z.string(), home: z.string() }),
      loops: z.array(Loop),
      holds: z.array(Hold),
      openJudgments: z.number(),
      pendingProposals: z.number(),
      parkedTopics: z.number(),
      /** The last event's number: watch after it to miss nothing. */
      seq: z.number(),
    }),
  ),
  shutDown: route('Stop the daemon; loops go on when it starts again', {}, Done),
  getInbox: route('Everything that waits for a person', {}, Inbox),
  listFolders: route(
    'The folders in a folder (default: home), for picking a project',
    { path: z.string().optional() },
    z.object({
      path: z.string(),
      parent: z.string().nullable(),
      folders: z.array(z.object({ name: z.string(), path: z.string(), isRepository: z.boolean() })),
    }),
  ),
  startDemo: route('Start a loop on a sample project with a scripted agent', {}, LoopDetail),
  runPreflight: route(
    'Check what a loop would need; with `fix`, first run the fixes that need nobody at the keyboard',
    { ...LoopRequest.shape, fix: flag },
    z.array(PreflightItem),
  ),
  getLoginCommand: route(
    "The command that runs an agent's own login in the chosen sandbox, for a terminal",
    { path: z.string(), agent: AgentName.optional(), flags: Flags.optional(), env: CallerEnvironment },
    z.object({ argv: z.array(z.string()) }),
  ),

  listProjects: route('The known projects', {}, z.array(Project)),
  openProject: route('The project that holds a folder, added if it is new', { path: z.string().min(1) }, Project),
  getProjectSettings: route('Each setting, and where its value comes from', project, ProjectSettings),
  saveProjectSettings: route(
    'Validate and write ralphd.yaml',
    { ...project, file: z.string().max(1_000_000) },
    ProjectSettings,
  ),
  initProject: route(
    'Write a commented ralphd.yaml from what the project uses; with `skills`, install the agent skills',
    { ...project, skills: flag, force: flag, env: CallerEnvironment },
    z.object({ written: z.array(z.string()), kept: z.array(z.string()) }),
  ),
  approveGrant: route('Approve one widening of access, from a preflight item', { ...project, grant: Grant }, Done),
  revokeGrant: route('Take an approval back', { ...project, key: z.string() }, Done),
  listFileTasks: route('The tasks in a task file (default: the one found), with no loop', taskFile, z.array(Task)),
  addTask: route('Add a task to the task file', { ...taskFile, task: NewTask }, Task),
  editTask: route('Edit a task in the task file', { ...taskFile, taskId: z.string(), edit: TaskEdit }, Task),
  getReport: route('What happened lately (default: 7d)', { ...project, since: Duration.optional() }, Report),
  exportHistory: route('Loops, iterations, judgments and proposals as JSON Lines', project, 'bytes'),

  listLoops: route(
    'Loops, newest first; `before` is a `createdAt`',
    { ...anyProject, search: z.string().optional(), live: flag, before: number.optional(), limit },
    z.array(Loop),
  ),
  previewLoop: route('What a request would start', LoopRequest.shape, LoopPreview),
  startLoop: route('Run preflight and start a loop; a red item answers 412', LoopRequest.shape, LoopDetail),
  getLoop: route('One loop, by its id or its name', loop, LoopDetail),
  changeLoop: route("Change a loop's flags, from its next iteration on", { ...loop, flags: Flags }, LoopDetail),
  removeLoop: route(
    'Delete an ended loop; with unmerged or unlanded work it needs `force`',
    { ...loop, force: flag },
    Done,
  ),
  pauseLoop: route('Start nothing new until it is resumed', loop, LoopDetail),
  resumeLoop: route(
    'Go on with a paused or ended loop, with new flags such as a higher limit',
    { ...loop, flags: Flags.optional(), env: CallerEnvironment },
    LoopDetail,
  ),
  stopLoop: route('Stop after this iteration, or `now`; the work is kept', { ...loop, now: flag }, LoopDetail),
  steerLoop: route(
    'Guidance for the next iteration; `now` interrupts, keeping the work',
    { ...loop, text: Text, now: flag },
    Note,
  ),
  rewindLoop: route(
    'Move the branch back to just after an iteration (0: the start) and pause; later work stays under a ref',
    { ...loop, iteration: number },
    Done,
  ),
  mergeLoop: route("Bring the loop's branch into the user's checkout", { ...loop, env: CallerEnvironment }, Done),
  openPullRequest: route(
    'Push the branch and open a pull request with gh',
    { ...loop, env: CallerEnvironment },
    z.object({ url: z.string() }),
  ),
  listEvents: route(
    "A loop's events in order: the first ones `after` a seq, else the last",
    { ...loop, after: number.optional(), limit },
    z.array(StateEvent),
  ),
  getTimeline: route('Roles, Director decisions and judgments in order', loop, z.array(TimelineItem)),
  getDiskUse: route('The bytes that a loop keeps', loop, z.object({ lanes: z.number(), logs: z.number() })),
  listScreenshots: route("A loop's screenshots, oldest first", loop, z.array(Screenshot)),
  readCheckLog: route("A check's whole output", { ...loop, logId: z.string().regex(/^[\w-]+$/) }, 'bytes'),
  listTasks: route("A loop's tasks in the list's order", loop, z.array(Task)),
  getTask: route('One task with its spec', task, TaskDetail),
  retryTask: route(
    'Give a failed or skipped task fresh attempts; an ended loop goes on',
    { ...task, env: CallerEnvironment },
    Task,
  ),
  skipTask: route('Leave a task out; its dependants go on without it', task, Task),
  getPlan: route(
    'The plan. While it is under review, answer `judgmentId` with "Approve" or with the changes wanted',
    loop,
    z.object({ plan: Plan, judgmentId: z.number().nullable() }),
  ),
  savePlan: route('Validate and keep edits to a plan under review', { ...loop, plan: Plan }, Done),

  listIterations: route(
    'Iterations, newest first; `before` is an id, and `search` looks in titles and summaries',
    {
      ...anyProject,
      loopId: z.string().optional(),
      taskId: z.string().optional(),
      number: number.optional(),
      search: z.string().optional(),
      before: number.optional(),
      limit,
    },
    z.array(Iteration),
  ),
  getIteration: route('One iteration', iteration, IterationDetail),
  getIterationDiff: route('What an iteration changed', iteration, Diff),
  readTranscript: route(
    'A page of the transcript: `after` a cursor, `before` one, or else its end',
    { ...iteration, after: number.optional(), before: number.optional() },
    TranscriptPage,
  ),
  searchTranscript: route(
    'The first 200 entries that hold some text',
    { ...iteration, text: z.string().min(1).max(1000) },
    z.array(z.object({ at: z.number(), snippet: z.string() })),
  ),
  downloadTranscript: route(
    "The transcript as readable text, or the agent's `raw` bytes; `follow` streams until the agent ends",
    { ...iteration, raw: flag, follow: flag },
    'bytes',
  ),
  readScreenshot: route("A screenshot's image", { screenshotId: number }, 'bytes'),

  listJudgments: route(
    'The open judgments, or `all`',
    { ...anyProject, loopId: z.string().optional(), all: flag },
    z.array(Judgment),
  ),
  getJudgmentDiff: route('The work that a judgment is about', { judgmentId: number }, Diff),
  answerJudgment: route(
    'Answer with an option, its number or any text; a second answer gets 409',
    { judgmentId: number, answer: Text },
    Judgment,
  ),
  releaseHold: route('Try the agent again now', { holdId: number }, Done),
  decideHost: route(
    'Allow a refused host for its project, or dismiss it',
    { hostId: number, allow: z.boolean() },
    Done,
  ),

  listProposals: route(
    'Proposals, newest first',
    { ...anyProject, status: ProposalStatus.optional(), target: Proposal.shape.target.optional() },
    z.array(Proposal),
  ),
  addProposal: route(
    'Queue a proposal; a repeat is merged',
    {
      ...project,
      title: Text.max(300),
      category: z.string().max(100).optional(),
      description: z.string().max(20_000).optional(),
    },
    Proposal,
  ),
  decideProposal: route('Approve or reject a proposal', { proposalId: number, approve: z.boolean() }, Proposal),
  applyProposals: route(
    'Start a task loop on approved proposals: those in `ids`, else all',
    { ...project, ids: z.array(number).optional(), flags: Flags.optional(), env: CallerEnvironment },
    LoopDetail,
  ),
  listTopics: route('The topic backlog', project, z.array(Topic)),
  parkTopic: route('Add a topic to the backlog', { ...project, text: Text.max(2000) }, Topic),
  pickTopic: route('Make a topic the next one that --from-backlog takes', { topicId: number }, Topic),
  removeTopic: route('Drop a topic', { topicId: number }, Done),
} satisfies Record<EndpointName, Route>;

export type Input<Name extends EndpointName> = z.output<(typeof api)[Name]['input']>;

/** `Bytes` is how the caller's side holds a download. */
export type Output<Name extends EndpointName, Bytes> = (typeof api)[Name]['output'] extends z.ZodType
  ? z.output<(typeof api)[Name]['output']>
  : Bytes;

/** The body of every answer with a status of 400 or more. */
export const ApiError = z.object({
  message: z.string(),
  fix: z.string(),
  kind: z.enum(['invalid', 'not-found', 'conflict', 'preflight', 'unauthorized', 'internal']),
  preflight: z.array(PreflightItem).optional(),
});
export type ApiError = z.infer<typeof ApiError>;
