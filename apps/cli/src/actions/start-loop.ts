import { existsSync, readFileSync, statSync } from 'node:fs';
import { type LoopRequest, maxTextLength, UserError } from '@ralphd/contracts';
import { distance } from 'fastest-levenshtein';
import type { Daemon } from '../daemon/daemon.ts';
import { type FollowFlags, followLoop } from '../follow/follow-loop.ts';
import { loopHeader } from '../terminal/loop-summary.ts';
import { canAsk } from '../terminal/output.ts';
import { printable } from '../terminal/printable.ts';
import { inLoop, inProject, type LoopInput } from './scope.ts';
import { existingPath, type SettingsFlags, settingsOf } from './settings-flags.ts';
import { startAndFollow, type ViewFlags } from './start-and-follow.ts';

type StartInput = SettingsFlags & ViewFlags;

const eventsReplayed = 40;

export async function run(daemon: Daemon, input: StartInput & { outcome?: string }): Promise<number> {
  const { outcome, tasks, promptFile } = input;
  if (outcome !== undefined) checkOutcome(outcome, input);
  const strategy = tasks ? 'tasks' : outcome || promptFile ? 'prompt' : undefined;
  const request: LoopRequest = { ...requestOf(daemon, input), strategy, outcome };
  try {
    return await startAndFollow(daemon, input, request);
  } catch (error) {
    // A preview reads all that a start does, so it is asked for only after a refusal.
    const wasRefused = !strategy && error instanceof UserError && error.kind === 'invalid';
    if (!wasRefused || (await (await daemon.connect()).previewLoop(request)).strategy !== null) throw error;
  }
  return startAndFollow(daemon, input, { ...request, outcome: await askOutcome(input) });
}

async function askOutcome(input: StartInput): Promise<string> {
  const question = 'What outcome do you want?';
  if (canAsk(input)) return (await import('../terminal/questions.ts')).askText(question);
  throw new UserError(`${question} There is no task list or prompt file here.`, 'Say it with `ralphd run "OUTCOME"`.');
}

function checkOutcome(outcome: string, { tasks, promptFile }: StartInput): void {
  if (outcome.trim() === '')
    throw new UserError('The outcome is empty.', 'Say what should be true when the loop ends.');
  if (tasks || promptFile) {
    throw new UserError(
      `The outcome "${outcome}" can't go with ${tasks ? '--tasks' : '--prompt-file'}.`,
      'Give one of them. To add guidance to a loop, use `ralphd steer`.',
    );
  }
  // Other runners take these as arguments, and an agent would take them as its whole job.
  if (/^\d+$/.test(outcome))
    throw new UserError(`${outcome} is not an outcome.`, `To limit the iterations, use -n ${outcome}.`);
  if (/^\S+\.(md|txt|json)$/i.test(outcome) && existsSync(outcome)) {
    throw new UserError(`${outcome} is a file, not an outcome.`, `Use --prompt-file ${outcome} or --tasks ${outcome}.`);
  }
}

export async function plan(
  daemon: Daemon,
  input: StartInput & { requirements?: string; file?: string },
): Promise<number> {
  const { requirements: typed, file } = input;
  const usage = 'Give them with either `ralphd plan "TEXT"` or `ralphd plan --file FILE`.';
  if (typed !== undefined && file) throw new UserError('The requirements are given twice.', usage);
  const meant = typed && ['show', 'approve', 'revise'].find((name) => distance(name, typed) <= 2);
  if (meant) throw new UserError(`"${typed}" is too short to plan from.`, `Did you mean \`ralphd plan ${meant}\`?`);
  const requirements = file ? readRequirements(existingPath('--file', file)) : typed;
  if (!requirements?.trim())
    throw new UserError(file ? `${file} is empty.` : 'There are no requirements to plan from.', usage);
  return startAndFollow(daemon, input, { ...requestOf(daemon, input), strategy: 'tasks', requirements });
}

function readRequirements(path: string): string {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new UserError(`--file: ${path} is a folder.`, 'Name a text file.');
  if (stats.size > maxTextLength)
    throw new UserError(`${path} is over ${maxTextLength / 1e6} MB.`, 'Plan it in parts.');
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes('\0')) throw new UserError(`${path} is not UTF-8 text.`, 'Save it as UTF-8.');
  return text.replaceAll('\r\n', '\n');
}

export async function sprint(daemon: Daemon, input: StartInput): Promise<number> {
  return startAndFollow(daemon, input, { ...requestOf(daemon, input), strategy: 'sprint' });
}

export async function demo(daemon: Daemon, input: StartInput): Promise<number> {
  return startAndFollow(daemon, input, requestOf(daemon, input), (client) => client.startDemo({}));
}

export async function applyProposals(daemon: Daemon, input: StartInput & { ids?: number[] }): Promise<number> {
  const request = requestOf(daemon, input);
  const { projectId } = await inProject(daemon);
  const ids = input.ids?.length ? input.ids : undefined;
  return startAndFollow(daemon, input, request, (client) =>
    client.applyProposals({ projectId, ids, flags: request.flags, env: request.env }),
  );
}

export async function attach(daemon: Daemon, input: LoopInput & FollowFlags): Promise<number> {
  const { client, loopId } = await inLoop(daemon, input);
  const [earliest] = await client.listEvents({ loopId, limit: eventsReplayed });
  const { address } = await daemon.ensure();
  const header = [...loopHeader(printable(await client.getLoop({ loopId })), address.url), ''];
  return followLoop(daemon, { loopId, after: (earliest?.seq ?? 1) - 1, header }, input);
}

function requestOf(daemon: Daemon, flags: SettingsFlags): LoopRequest {
  return { path: process.cwd(), flags: settingsOf(flags), env: daemon.env };
}
