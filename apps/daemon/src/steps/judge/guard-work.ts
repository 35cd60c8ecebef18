import type { Check } from '@ralphd/contracts';
import {
  configuredChecks,
  type GuardFindings,
  guardChanges,
  ownCheckName,
  pagesCheckName,
  type TreePair,
} from '@ralphd/core';
import type { SavedWork } from '../../store/index.ts';
import type { StepContext } from '../context.ts';

/** Where work weakens what judges it. What a person approved stays approved until it is changed again. */
export async function guardWork(context: StepContext, work: SavedWork | null): Promise<GuardFindings> {
  if (work === null) return { blocking: [], flags: [] };
  const findings = await guardBetween(context, work.base.tree, work.saved.tree);
  const { flagged } = context.task.memory;
  if (flagged)
    findings.flags = (await guardBetween(context, await unflagged(context, work, flagged), work.saved.tree)).flags;
  const { approvedTree } = context.task.memory;
  if (findings.blocking.length === 0 || approvedTree === undefined) return findings;
  const since = await guardBetween(context, approvedTree, work.saved.tree);
  return since.blocking.length > 0 ? findings : { ...findings, blocking: [] };
}

/** The work's base as it would be without the flagged landings. Work that is to undo them is held against this. */
async function unflagged({ workplace }: StepContext, work: SavedWork, flagged: TreePair[]): Promise<string> {
  const { repository } = workplace.site;
  let { tree } = work.base;
  for (const { from, to } of flagged) {
    const paths = (await repository.changes(from, to)).map(({ path }) => path);
    tree = await repository.takePaths(tree, from, paths);
  }
  return tree;
}

async function guardBetween({ workplace, task }: StepContext, from: string, to: string): Promise<GuardFindings> {
  const { site, loop } = workplace;
  const configured = configuredChecks(loop.settings)?.map(predating);
  const known =
    configured ?? loop.checks.filter(({ name, last }) => name !== pagesCheckName && last?.status !== 'absent');
  const own = task.spec.check ? [predating({ name: ownCheckName, command: task.spec.check, formats: false })] : [];
  const [changes, after] = await Promise.all([site.changes(from, to), workplace.commandsAt(to)]);
  const findings = await guardChanges({
    changes,
    before: site.readerOf(from),
    after: site.readerOf(to),
    checks: [...known, ...own],
    protect: loop.settings.protect,
  });

  // A discovered check can also be lost by changing what made ralphd find it.
  const isIn = (checks: Check[], { command }: Check): boolean => checks.some((check) => check.command === command);
  for (const check of known.filter((candidate) => !isIn(after.checks, candidate))) {
    const sentences = check.predatesLoop ? findings.blocking : findings.flags;
    if (
      sentences.some((sentence) => sentence.includes(`"${check.name}"`)) ||
      !isIn((await workplace.commandsAt(from)).checks, check)
    )
      continue;
    sentences.push(`The check "${check.name}" (${check.command}) would no longer run.`);
  }
  return findings;
}

function predating(check: Check): Check & { predatesLoop: boolean } {
  return { ...check, predatesLoop: true };
}
