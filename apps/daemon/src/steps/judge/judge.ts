import type { CheckResult } from '@ralphd/contracts';
import type { JudgingStep, Outcome } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import type { SavedWork } from '../../store/index.ts';
import type { Car } from '../../workplace/train.ts';
import type { StepContext } from '../context.ts';
import { keepReworked, mergeOnto } from '../lanes/saved-work.ts';
import { buildCandidate } from './candidate.ts';
import { formatWork } from './format-work.ts';
import { guardWork } from './guard-work.ts';
import { land } from './land.ts';
import { blocks, type Judged, runChecks } from './run-checks.ts';

/** Judges a task's work on the exact tree that would land; a `land` step then lands it. */
export async function judgeStep(context: StepContext, step: JudgingStep): Promise<Outcome> {
  const { store, workplace, task } = context;
  const unresolved = await markersLeft(context, task.work);
  if (task.work && unresolved.length > 0)
    return { kind: 'conflict', paths: unresolved, others: null, diff: diffOf(task.work) };
  const work = await formatWork(context, task.work);

  if (step.kind === 'check') {
    const trial = await tryOn(context, work, workplace.branch.head, () => {});
    return (await failureOf(context, trial)) ?? noteChecks(context, trial, 'kept', { kind: 'green' });
  }
  const { blocking, flags } = await guardWork(context, work);
  if (work && blocking.length > 0) return { kind: 'guarded', concerns: blocking, diff: diffOf(work) };

  for (;;) {
    if (store.notes.undelivered(workplace.loopId).length > 0) return { kind: 'steered' };
    const car = workplace.branch.train.join();
    try {
      const outcome = await ride(context, car, work, flags);
      if (outcome) return outcome;
    } catch (error) {
      if (!car.derailed.aborted || context.signal.aborted) throw error;
    } finally {
      car.leave();
    }
  }
}

interface Trial {
  parent: Revision;
  merged: string;
  conflicts: string[];
  /** Null after a conflict. */
  checked: (Judged & { candidate: Revision }) | null;
}

async function tryOn(
  context: StepContext,
  work: SavedWork | null,
  parent: Revision,
  offer: (candidate: Revision) => void,
): Promise<Trial> {
  const { tree: merged, conflicts } = await mergeOnto(context.workplace, work, parent);
  if (conflicts.length > 0) return { parent, merged, conflicts, checked: null };
  const candidate = await buildCandidate(context, parent, merged);
  offer(candidate);
  return {
    parent,
    merged,
    conflicts,
    checked: { candidate, ...(await runChecks(context, candidate, context.task.spec.check)) },
  };
}

/** One ride on the merge train. Null: what was ahead didn't land, or the rules changed, so the work must be tried again. */
async function ride(context: StepContext, car: Car, work: SavedWork | null, flags: string[]): Promise<Outcome | null> {
  const { workplace, signal } = context;
  const parent = await car.parent;
  if (!parent) return null;
  const named = workplace.loop.settings.checks;
  const trial = await tryOn({ ...context, signal: AbortSignal.any([signal, car.derailed]) }, work, parent, car.offer);
  const { checked } = trial;
  if (!checked || checked.results.some(blocks)) {
    car.leave();
    return (await car.parentLanded) ? failureOf(context, trial) : null;
  }
  // What the checks left is cleared away while the work lands. A failure there is met again by the lane's next step.
  const { candidate, results } = checked;
  const ranAny = results.some(({ cached }) => !cached);
  const clearing = ranAny ? context.lane.checkOut(candidate.tree, candidate, 'agent').catch(() => {}) : null;
  try {
    return (await car.parentLanded) ? await land(context, car, { ...checked, parent, flags, named }) : null;
  } finally {
    await clearing;
  }
}

/** A failed trial leaves the work on the parent that it failed on, so that the next agent sees what ralphd saw. */
async function failureOf(context: StepContext, trial: Trial): Promise<Outcome | null> {
  const { store, workplace, task } = context;
  const { parent, merged, conflicts, checked } = trial;
  const failures = checked?.results.filter(blocks) ?? [];
  if (checked && failures.length === 0) return null;
  const work = await keepReworked(workplace, parent, merged, { conflicts, formatted: true });
  store.tasks.update(workplace.loopId, task.id, { work });
  if (checked) {
    for (const { name } of failures)
      store.tallies.add(workplace.site.project.id, 'failure', 1, `The check "${name}" was red`);
    return noteChecks(context, trial, 'red', { kind: 'red', failures });
  }
  store.tallies.add(workplace.site.project.id, 'failure', 1, 'A merge conflict');
  store.events.add(workplace.loopId, {
    topic: 'landing',
    level: 'bad',
    iterationId: task.iterationId,
    text: `${task.title} conflicts in ${conflicts.slice(0, 5).join(', ')}.`,
  });
  return {
    kind: 'conflict',
    paths: conflicts,
    others: await intentOfOthers(context, conflicts),
    diff: { from: parent.tree, to: merged },
  };
}

function noteChecks(
  { store, task }: StepContext,
  { checked }: Trial,
  result: 'kept' | 'red',
  outcome: Outcome,
): Outcome {
  const checks: CheckResult[] = checked?.results ?? [];
  if (task.iterationId !== null) store.iterations.update(task.iterationId, { result, checks, endedAt: Date.now() });
  return outcome;
}

/** What the latest landings that touched these files were for. */
async function intentOfOthers({ store, workplace }: StepContext, paths: string[]): Promise<string> {
  const intents: string[] = [];
  for (const { taskId, startTree, tree, commit } of store.iterations.list({ loopId: workplace.loopId, limit: 40 })) {
    if (commit === null || tree === null || intents.length === 3) continue;
    if (!(await workplace.site.repository.changes(startTree, tree)).some(({ path }) => paths.includes(path))) continue;
    const spec = store.tasks.find(workplace.loopId, taskId)?.spec;
    if (spec) intents.push(`- ${spec.id}: ${spec.title}. ${spec.description} ${spec.criteria.join('; ')}`.trim());
  }
  return intents.join('\n') || 'See `git log` for those files.';
}

async function markersLeft({ workplace }: StepContext, work: SavedWork | null): Promise<string[]> {
  if (!work) return [];
  const texts = await Promise.all(
    work.conflicts.map((path) => workplace.site.repository.readFile(work.saved.tree, path)),
  );
  return work.conflicts.filter((_, index) => /^(<{7}|>{7}) /m.test(texts[index] ?? ''));
}

function diffOf({ base, saved }: SavedWork): { from: string; to: string } {
  return { from: base.tree, to: saved.tree };
}
