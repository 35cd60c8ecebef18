import type { Settings } from '@ralphd/contracts';
import { isRed, type Outcome, verificationOf } from '@ralphd/core';
import type { Revision } from '@ralphd/workspace';
import { isEqual } from 'es-toolkit';
import type { Landing } from '../../store/index.ts';
import type { Car } from '../../workplace/train.ts';
import type { StepContext } from '../context.ts';
import { autoMerge } from '../merge.ts';
import { recordLanding } from './record-landing.ts';
import type { Judged } from './run-checks.ts';

interface Green extends Judged {
  parent: Revision;
  candidate: Revision;
  flags: string[];
  /** The `checks` setting that it was judged under. */
  named: Settings['checks'];
}

/** Moves the branch to a candidate at the front of the train. Null if something has changed since it was judged. */
export async function land(context: StepContext, car: Car, green: Green): Promise<Outcome | null> {
  const { store, workplace, task, signal } = context;
  const { parent, candidate, checks, results, flags, named } = green;
  const diff = { from: parent.tree, to: candidate.tree };
  const outcome: Landing['outcome'] = {
    kind: 'landed',
    verification: verificationOf(results),
    stillRed: results.filter(isRed),
    flags,
    diff,
  };
  const landing: Landing = {
    revision: candidate,
    checks: checks.map(({ name, command, formats }) => ({ name, command, formats })),
    results,
    outcome,
  };
  // A note typed into the steering file during the checks holds this landing too, and so does a new check.
  await workplace.controls.refresh();
  if (!isEqual(named, workplace.loop.settings.checks)) return null;
  const landed = await workplace.branch.inTurn(async () => {
    signal.throwIfAborted();
    if (car.derailed.aborted || store.notes.undelivered(workplace.loopId).length > 0) return false;
    store.tasks.update(workplace.loopId, task.id, { landing });
    if (!(await workplace.branch.advance(candidate))) return false;
    car.leave(candidate);
    recordLanding(store, task, landing);
    return true;
  });
  if (!landed) return null;
  if (flags.length === 0) await autoMerge(workplace);
  return outcome;
}
