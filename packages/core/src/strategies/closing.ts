import { taskSpec } from '@ralphd/contracts';
import { repairTaskId } from '../flows/build.ts';
import { describeFailures } from '../flows/feedback.ts';
import { startRelease } from '../flows/release.ts';
import { steps } from '../flows/steps.ts';
import type { Action, LoopView } from '../strategy.ts';
import { plural } from '../text.ts';
import { choreTask } from './first-tasks.ts';

/** How every loop ends once its own work has run out: no note unread, no task left, the head green. */
export function close(view: LoopView): Action[] {
  const noteId = view.undeliveredNoteId();
  if (noteId !== null)
    return [addBuild(`ralphd-note-${noteId}`, 'Act on the steering note', 'Do what the note from the person asks.')];

  const { failed, blocked } = view.leftOver();
  if (failed + blocked > 0) {
    const waiting = blocked > 0 ? `, and ${plural(blocked, 'task')} could not start` : '';
    return [{ type: 'end', state: 'incomplete', reason: `${plural(failed, 'task')} failed${waiting}.` }];
  }
  if (view.verification === null || view.verification === 'unverified') return makeGreen(view);

  const at = view.head.slice(0, 8);
  if (view.settings.autoMerge && view.unmerged && !view.has(`merge-${at}`)) {
    return [{ type: 'add', task: choreTask(`merge-${at}`, 'Merge into your checkout', 'merge') }];
  }
  if (view.settings.release.deploy && view.landings > 0 && !view.unmerged && !view.has(`release-${at}`)) {
    return startRelease(`release-${at}`, view);
  }
  if (view.has(`mend-release-${at}`)) {
    return [{ type: 'end', state: 'incomplete', reason: 'The release failed, and nothing was changed to mend it.' }];
  }
  const reason = view.verification === 'verified' ? 'The checks are green.' : 'Unchecked: the project has no check.';
  return [{ type: 'end', state: 'complete', reason }];
}

function makeGreen(view: LoopView): Action[] {
  if (view.verification === null) {
    if (view.isSurveying()) return [];
    const id = `survey-${view.head.slice(0, 8)}`;
    if (!view.has(id)) return [{ type: 'add', task: choreTask(id, 'Check the branch', 'survey') }];
    return [{ type: 'end', state: 'incomplete', reason: 'The checks could not be run on the branch.' }];
  }
  const names = view.redChecks.map(({ name }) => name).join(', ');
  if (view.has(repairTaskId)) return [{ type: 'end', state: 'incomplete', reason: `Checks are still red: ${names}.` }];
  const description = `These checks are red. Mend the cause; do not weaken them.\n\n${describeFailures(view.redChecks)}`;
  return [addBuild(repairTaskId, `Make the checks green: ${names}`, description)];
}

function addBuild(id: string, title: string, description: string): Action {
  return { type: 'add', task: { kind: 'build', spec: taskSpec({ id, title, description }), step: steps.taskWorker } };
}
