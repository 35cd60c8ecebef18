import { taskSpec } from '@ralphd/contracts';
import { repairTaskId } from '../flows/build.ts';
import { describeFailures } from '../flows/feedback.ts';
import { mendTaskId, startRelease } from '../flows/release.ts';
import { freeNumber, steps } from '../flows/steps.ts';
import type { Action, LoopView } from '../strategy.ts';
import { plural } from '../text.ts';
import { choreTask } from './first-tasks.ts';

export function noteTaskId(noteId: number): string {
  return `ralphd-note-${noteId}`;
}

/** How every loop ends once its own work has run out: no note unread, no task left, the head green. */
export function close(view: LoopView): Action[] {
  const noteId = view.undeliveredNoteId();
  if (noteId !== null)
    return [addBuild(noteTaskId(noteId), 'Act on the steering note', 'Do what the note from the person asks.')];

  const { failed, blocked } = view.leftOver();
  if (failed + blocked > 0) {
    const waiting = blocked > 0 ? `, and ${plural(blocked, 'task')} could not start` : '';
    return [{ type: 'end', state: 'incomplete', reason: `${plural(failed, 'task')} failed${waiting}.` }];
  }
  if (view.verification === null || view.verification === 'unverified') return makeGreen(view);

  const at = view.head.slice(0, 8);
  const [merge, release] = [`merge-${at}`, `release-${at}`];
  if (view.settings.autoMerge && view.unmerged && !view.has(merge)) {
    return [{ type: 'add', task: choreTask(merge, 'Merge into your checkout', 'merge') }];
  }
  if (view.settings.release.deploy && view.landings > 0 && !view.unmerged && !view.has(release)) {
    return startRelease(release, view);
  }
  if (view.has(mendTaskId(release))) {
    return [{ type: 'end', state: 'incomplete', reason: 'The release failed, and nothing was changed to mend it.' }];
  }
  const reason = view.verification === 'verified' ? 'The checks are green.' : 'Unchecked: the project has no check.';
  return [{ type: 'end', state: 'complete', reason }];
}

function makeGreen(view: LoopView): Action[] {
  if (view.verification === null) {
    if (view.isSurveying()) return [];
    const idOf = (number: number): string => `ralphd-survey-${number}`;
    return [{ type: 'add', task: choreTask(idOf(freeNumber(view, idOf)), 'Check the branch', 'survey') }];
  }
  const names = view.redChecks.map(({ name }) => name).join(', ');
  if (view.has(repairTaskId)) return [{ type: 'end', state: 'incomplete', reason: `Checks are still red: ${names}.` }];
  const description = `These checks are red. Mend the cause; do not weaken them.\n\n${describeFailures(view.redChecks)}`;
  return [addBuild(repairTaskId, `Make the checks green: ${names}`, description)];
}

function addBuild(id: string, title: string, description: string): Action {
  return { type: 'add', task: { kind: 'build', spec: taskSpec({ id, title, description }), step: steps.taskWorker } };
}
