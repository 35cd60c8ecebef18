import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { type AgentStep, composePrompt } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import { attempt } from 'es-toolkit';
import type { Folders } from '../folders.ts';
import type { CheckoutFiles } from '../settings/checkout-files.ts';
import type { LoopRow, NoteRow } from '../store/index.ts';
import type { StepContext } from './context.ts';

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

/** The project's own version of a prompt, else ralphd's. */
export function promptText(folders: Folders, files: CheckoutFiles, path: string, name: string): string {
  const text = files.text(path) ?? attempt(() => readFileSync(folders.installed('prompts', `${name}.md`), 'utf8'))[1];
  if (text === null)
    throw new UserError(
      `The role "${name}" has no prompt.`,
      `Write one in ${path}, or name its file in \`roles.${name}.prompt\`.`,
    );
  return text;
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
  const text = (name: string, path = promptPath(name, settings)): string =>
    promptText(services.folders, files, path, name);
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
  const ownRolePrompt = step.role === 'worker' ? settings.roles.worker?.prompt : undefined;

  return composePrompt({
    texts: { role: text(step.prompt, ownRolePrompt), signals: text('signals'), briefing: text('briefing') },
    step,
    kind: task.kind,
    spec: outcome === null ? task.spec : { ...task.spec, description: outcome },
    memory: task.memory,
    project: {
      language: settings.language,
      context: read(settings.contextFile ?? contextFiles.find((path) => files.text(path) !== null)),
      guidance: read(guidancePath(files, settings)),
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
    spent: loop.costUsd === null ? '' : `The loop has cost $${loop.costUsd.toFixed(2)} so far.`,
  });
}
