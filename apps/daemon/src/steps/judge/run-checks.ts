import { once } from 'node:events';
import type { Check, CheckResult } from '@ralphd/contracts';
import { describeResult, isRed, isTolerated, ownCheckName, pagesCheckName, resultOf, shorten } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import { surveyLane } from '../../engine/dispatch.ts';
import type { StepContext } from '../context.ts';
import { prepareLane } from '../lanes/prepare-lane.ts';
import { runCommand } from '../lanes/run-command.ts';
import { type Strays, setStraysAside } from '../lanes/stray-files.ts';
import { pagesCheck, type RunnableCheck } from './open-pages.ts';

export interface Judged {
  checks: Check[];
  results: CheckResult[];
  /** Set-up failed, so no check could run. It is the one result. */
  setupFailed: boolean;
}

/** Runs a tree's checks in the lane, as on a clean checkout. A tree that passed a check is never checked again. */
export async function runChecks(context: StepContext, revision: Revision, ownCheck?: string): Promise<Judged> {
  const { store, workplace, lane } = context;
  const commands = await workplace.commandsAt(revision.tree);
  const own = ownCheck ? [{ name: ownCheckName, command: ownCheck, formats: false }] : [];
  const pages = await pagesCheck(context, commands.dev);
  const checks: RunnableCheck[] = [...commands.checks, ...own].map((check) => ({
    ...check,
    run: (inLane) => runCommand(inLane, check),
  }));
  const results: CheckResult[] = [];
  let strays: Strays | undefined;
  let prepared = false;

  try {
    for (const check of [...checks, ...(pages ? [pages] : [])]) {
      if (check === pages && results.some(blocks)) break;
      const pass = store.loops.pass(workplace.loopId, revision.tree, check.command);
      if (pass) {
        results.push({ ...pass, name: check.name, cached: true });
        continue;
      }
      const built = strays ? await lane.files.ignored() : [];
      if (!strays) {
        await lane.checkOut(revision.tree, revision, 'check');
        strays = await setStraysAside(lane, workplace.loop.settings);
      }
      const setupFailure = prepared ? null : await prepareLane(context, revision.tree, revision, 'check');
      if (setupFailure) return { checks, results: [setupFailure], setupFailed: true };
      const result = mentioning(strays, await judgeBy(context, check, revision, built));
      // What a formatter would change in other files must not be what the remaining checks see.
      prepared = !check.formats;
      results.push(result);
      record(context, revision, result);
    }
  } finally {
    await strays?.putBack();
  }
  const isGone = ({ name }: Check): boolean => name !== pages?.name && !checks.some((check) => check.name === name);
  const absent = workplace.loop.settings.checks ? [] : workplace.loop.checks.filter(isGone);
  return {
    checks,
    results: [...results, ...absent.map((check) => resultOf(check, { status: 'absent' }))],
    setupFailed: false,
  };
}

function record({ store, workplace, task }: StepContext, { tree }: Revision, result: CheckResult): void {
  const level = blocks(result) && task.kind !== 'chore' ? 'bad' : 'info';
  const text = `${task.kind === 'chore' ? 'On the branch as it stands: ' : ''}${describeResult(result)}.`;
  store.transaction(() => {
    if (result.status === 'passed') store.loops.savePass(workplace.loopId, tree, result);
    store.events.add(workplace.loopId, { topic: 'check', level, iterationId: task.iterationId, text });
  });
}

/** The agent saw this check pass, and could never tell why it fails here. */
function mentioning({ paths }: Strays, result: CheckResult): CheckResult {
  if (!isRed(result) || paths.length === 0) return result;
  const remark = `It ran without what git ignores, since that doesn't land: ${shorten(paths.join(', '), 200)}`;
  return { ...result, excerpt: `${remark}\n${result.excerpt}` };
}

export function blocks(result: CheckResult): boolean {
  return isRed(result) && !result.tolerated;
}

/**
 * A failure is run once more, and a pass then is flaky. Only then does it matter whether the branch was red too.
 * `built` are the ignored files of earlier checks. What the failed run itself left must not help the second.
 */
async function judgeBy(
  context: StepContext,
  check: RunnableCheck,
  revision: Revision,
  built: string[],
): Promise<CheckResult> {
  const { workplace, lane, task } = context;
  const run = () =>
    workplace.inCheckSlot(() => {
      context.show({ activity: 'checking', preview: check.command });
      return check.run(context);
    });
  const tolerates = (result: CheckResult): boolean =>
    task.kind !== 'chore' &&
    isTolerated(
      result,
      workplace.loop.checks.find(
        ({ name, command }) => name === check.name && (command === check.command || name === pagesCheckName),
      ),
    );

  const { timedOut, ...first } = await run();
  if (!isRed(first)) return first;
  if (tolerates(first)) return { ...first, tolerated: true };
  // A missing program often means that the agent cleaned the dependencies away.
  if (first.status === 'could-not-run') await lane.forgetSetup();
  const runAgain = async () => {
    const leftovers = await setStraysAside(lane, workplace.loop.settings, built);
    await prepareLane(context, revision.tree, revision, 'check');
    return run().finally(leftovers.putBack);
  };
  const { timedOut: _, ...second } = timedOut ? { ...first, timedOut } : await runAgain();
  if (!isRed(second)) return { ...second, flaky: true };
  if (task.kind !== 'chore') await baselineKnown(context);
  return { ...second, tolerated: tolerates(second) };
}

/** Waits for a survey that is running. One that could not start, or has failed, is not waited for. */
async function baselineKnown({ workplace, signal }: StepContext): Promise<void> {
  if (workplace.loop.verification !== null) return;
  if (!signal.aborted)
    await Promise.race([workplace.lanes.get(surveyLane)?.use(async () => {}), once(signal, 'abort')]);
  signal.throwIfAborted();
}
