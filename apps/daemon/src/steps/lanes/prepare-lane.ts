import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { CheckResult } from '@ralphd/contracts';
import { milliseconds } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import type { LaneContext } from '../context.ts';
import { runCommand } from './run-command.ts';
import { watchSetup } from './stray-files.ts';

/** What set-up may leave beside the project's ignored files, such as a test database. */
const mostLeftFiles = 200;

/**
 * Puts a tree in the lane, and runs set-up if the lane is new or a lock file has changed.
 * Returns the failure of a set-up that failed twice.
 */
export async function prepareLane(
  context: LaneContext,
  tree: string,
  head: Revision,
  reader: 'agent' | 'check',
): Promise<CheckResult | null> {
  const { workplace, lane } = context;
  const [{ setup }] = await Promise.all([workplace.commandsAt(tree), lane.checkOut(tree, head, reader)]);
  if (!setup) return null;
  const inputs = await Promise.all(setup.inputs.map(workplace.site.readerOf(tree)));
  const stamp = createHash('sha256')
    .update(JSON.stringify([setup.command, inputs]))
    .digest('hex');
  if (existsSync(lane.setupStamp) && readFileSync(lane.setupStamp, 'utf8') === stamp) return null;

  context.show({ activity: 'setting up', preview: setup.command });
  await lane.forgetSetup();
  const command = { name: 'set-up', command: setup.command, formats: false };
  const noteWhatItMade = await watchSetup(lane);
  const first = await runCommand(context, command);
  const result = first.status === 'passed' || first.timedOut ? first : await runCommand(context, command);
  await noteWhatItMade();
  await setAsideLeftFiles(context, tree);
  await lane.checkOut(tree, head, reader);
  if (result.status !== 'passed') return result;
  writeFileSync(lane.setupStamp, stamp);
  return null;
}

/** They stay in the lane, and are never mistaken for the agent's work. */
async function setAsideLeftFiles({ workplace, lane }: LaneContext, tree: string): Promise<void> {
  const changes = await workplace.site.repository.changes(tree, (await lane.snapshot()) ?? tree);
  for (const { path } of changes.filter(({ change }) => change === 'added').slice(0, mostLeftFiles)) {
    const content = await lane.files.readFile(path, 64 << 20);
    if (content) await lane.files.placeFile(path, content);
  }
  if (changes.length > 0) await lane.snapshot();
}

/** Runs teardown, then frees the lane's disk. Its work must have been saved. */
export async function removeLane({ workplace, lane }: Pick<LaneContext, 'workplace' | 'lane'>): Promise<void> {
  const { teardown, checkTimeout } = workplace.loop.settings;
  if (teardown && existsSync(lane.cwd)) {
    const context = { workplace, lane, signal: AbortSignal.timeout(milliseconds(checkTimeout)), show: () => {} };
    const result = await runCommand(context, { name: 'teardown', command: teardown, formats: false });
    if (result.status !== 'passed')
      workplace.services.store.events.add(workplace.loopId, {
        topic: 'check',
        level: 'bad',
        text: `Teardown failed: ${result.excerpt}`,
      });
  }
  await lane.remove();
}
