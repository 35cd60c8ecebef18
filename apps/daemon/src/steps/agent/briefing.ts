import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { type AgentStep, composePrompt } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import { attempt } from 'es-toolkit';
import type { Folders } from '../../folders.ts';
import type { CheckoutFiles } from '../../settings/checkout-files.ts';
import type { LoopRow, NoteRow } from '../../store/index.ts';
import type { StepContext } from '../context.ts';
import { describeSpending } from './sprint-spending.ts';

export const projectPromptFile = '.agent/PROMPT.md';
const largestDiff = 400_000;

const guidanceFiles = ['.config/ralf/work-guidance.md', '.ralphd/guidance.md'];
const contextFiles = ['.config/ralf/project-context.md', '.ralphd/context.md'];

/** The file that holds a project's guidance, or would. */
export function guidancePath(files: CheckoutFiles, { guidanceFile }: LoopRow['settings']): string {
  return guidanceFile ?? guidanceFiles.find((path) => files.text(path) !== null) ?? '.ralphd/guidance.md';
}

export function promptPath(name: string, { roles }: LoopRow['settings']): string {
  return roles[name]?.prompt ?? `.ralphd/prompts/${name}.md`;
}

/** The project's own version of a prompt, else ralphd's. A role's `prompt` setting comes before both. */
export function promptText(
  folders: Folders,
  files: CheckoutFiles,
  name: string,
  settings: LoopRow['settings'],
  role = name,
): string {
  const named = settings.roles[role]?.prompt;
  if (named !== undefined) return namedFile(files, `roles.${role}.prompt`, named);
  const path = promptPath(name, settings);
  const text = files.text(path) ?? attempt(() => readFileSync(folders.installed('prompts', `${name}.md`), 'utf8'))[1];
  if (text !== null) return text;
  throw new UserError(
    `The role "${name}" has no prompt.`,
    `Write one in ${path}, or name its file in \`roles.${name}.prompt\`.`,
  );
}

function namedFile(files: CheckoutFiles, setting: string, path: string): string {
  const text = files.text(path);
  if (text !== null) return text.trim();
  throw new UserError(`\`${setting}\` names ${path}, which is not a file in the project.`, 'Correct the path.');
}

/** Gathers everything that an iteration is told, afresh each time. */
export async function writePrompt(
  context: StepContext,
  step: AgentStep,
  start: { base: Revision; tree: string },
  notes: NoteRow[],
): Promise<string> {
  const { store, workplace, task, lane } = context;
  const { loop, controls, services } = workplace;
  const { files, list, prompt } = controls;
  const { settings } = loop;
  const read = (path: string | undefined): string => (path === undefined ? '' : (files.text(path) ?? '')).trim();
  const text = (name: string, role?: string): string => promptText(services.folders, files, name, settings, role);
  const prose = (setting: 'contextFile' | 'guidanceFile', usual: string[]): string => {
    const named = settings[setting];
    return named === undefined ? usual.map(read).join('\n\n').trim() : namedFile(files, setting, named);
  };
  const hasSavedWork = start.tree !== start.base.tree;
  const diffFile = !step.writes && hasSavedWork ? join(lane.box.given, 'work.diff') : null;
  if (diffFile)
    writeFileSync(diffFile, (await workplace.site.repository.diff(start.base.tree, start.tree, largestDiff)).patch);
  const { checks, dev } = await workplace.commandsAt(start.tree);
  const listed = task.origin !== 'ralphd' ? list : null;
  const outcome =
    task.kind === 'outcome' && prompt
      ? prompt.content
          .replace(/^\uFEFF/, '')
          .replace(/\r\n?/g, '\n')
          .trim()
      : null;
  const recordFile = join(lane.box.given, 'record.md');

  const composed = composePrompt({
    texts: {
      role: text(step.prompt, step.role === 'worker' ? 'worker' : undefined),
      signals: text('signals'),
      briefing: text('briefing'),
    },
    step,
    kind: task.kind,
    spec: outcome === null ? task.spec : { ...task.spec, description: outcome },
    memory: task.memory,
    project: {
      language: settings.language,
      context: prose('contextFile', contextFiles),
      guidance: prose('guidanceFile', guidanceFiles),
      summary: listed?.summary ?? '',
      instructions: listed ? read(settings.promptFile ?? projectPromptFile) : '',
      steering: loop.steering.standing,
      progressFile: listed?.progressFile ?? null,
      checks,
      dev,
      proposals: settings.proposals,
    },
    answers: store.judgments.decided(loop.projectId),
    rejectedProposals: store.proposals.rejectedTitles(loop.projectId),
    notes: notes.map((note) => note.text),
    hasSavedWork,
    diffFile,
    recordFile,
    spent: step.role === 'director' ? describeSpending(store, loop, task.id, step.prompt === 'retrospective') : '',
  });
  if (composed.record !== null) writeFileSync(recordFile, composed.record);
  return composed.prompt;
}
