import type { SavedWork } from '../../store/index.ts';
import type { StepContext } from '../context.ts';
import { prepareLane } from '../lanes/prepare-lane.ts';
import { runCommand } from '../lanes/run-command.ts';
import { keepReworked } from '../lanes/saved-work.ts';

/** Runs the formatters, and keeps their edits in the files that the work changed. A failure shows later, as a check's. */
export async function formatWork(context: StepContext, work: SavedWork | null): Promise<SavedWork | null> {
  const { store, workplace, lane, task } = context;
  if (work === null || work.formatted) return work;
  const formatters = (await workplace.commandsAt(work.saved.tree)).checks.filter(({ formats }) => formats);
  if (formatters.length === 0 || (await prepareLane(context, work.saved.tree, work.base, 'check'))) return work;

  for (const formatter of formatters) {
    context.show({ activity: 'checking', preview: formatter.command });
    await workplace.inCheckSlot(() => runCommand(context, formatter));
  }
  const { repository } = workplace.site;
  const changed = (await repository.changes(work.base.tree, work.saved.tree)).filter(
    ({ change }) => change !== 'deleted',
  );
  const tree = await repository.takePaths(
    work.saved.tree,
    (await lane.snapshot()) ?? work.saved.tree,
    changed.map(({ path }) => path),
  );
  const formatted = await keepReworked(workplace, work.base, tree, { formatted: true });
  store.tasks.update(workplace.loopId, task.id, { work: formatted });
  return formatted;
}
