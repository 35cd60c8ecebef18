import type { StateEvent } from '@ralphd/contracts';
import { proposalStore, topicStore } from './backlog.ts';
import { openDatabase } from './database.ts';
import { eventStore } from './events.ts';
import { holdStore, refusedHostStore } from './holds.ts';
import { iterationStore, screenshotStore } from './iterations.ts';
import { judgmentStore, noteStore } from './judgments.ts';
import { loopStore } from './loops.ts';
import { projectStore } from './projects.ts';
import { tallyStore } from './tallies.ts';
import { taskStore } from './tasks.ts';

export type { ProposalRow } from './backlog.ts';
export { takeLock } from './database.ts';
export type { HoldRow } from './holds.ts';
export { newId } from './ids.ts';
export type { IterationRow, NamedIteration, ScreenshotRow } from './iterations.ts';
export type { JudgmentRow, NoteRow } from './judgments.ts';
export type { LoopRow } from './loops.ts';
export type * from './records.ts';
export { startOfHour } from './tallies.ts';
export { shownStatus, type TaskRow, type TaskSummary, urgencyOf } from './tasks.ts';

export type Store = ReturnType<typeof openStore>;

/** `publish` gets the events of each transaction once it has committed, and never those of one that failed. */
export function openStore(file: string, migrationsFolder: string, publish: (events: StateEvent[]) => void) {
  const db = openDatabase(file, migrationsFolder);
  const atomically = db.$client.transaction((change: () => unknown) => change());
  const loops = loopStore(db);
  let unpublished: StateEvent[] = [];

  const flush = (): void => {
    if (db.$client.inTransaction || unpublished.length === 0) return;
    const events = unpublished;
    unpublished = [];
    // The change has committed, so its caller must go on whatever becomes of a listener.
    try {
      publish(events);
    } catch (error) {
      console.error('Events could not be published.', error);
    }
  };

  return {
    projects: projectStore(db),
    loops,
    tasks: taskStore(db),
    iterations: iterationStore(db),
    screenshots: screenshotStore(db),
    judgments: judgmentStore(db),
    notes: noteStore(db),
    holds: holdStore(db),
    refusedHosts: refusedHostStore(db),
    proposals: proposalStore(db),
    topics: topicStore(db),
    tallies: tallyStore(db),
    events: eventStore(db, (event) => {
      unpublished.push(event);
      flush();
    }),
    transaction<Result>(change: () => Result): Result {
      const before = unpublished.length;
      try {
        return atomically(change) as Result;
      } catch (error) {
        unpublished.length = before;
        loops.forgetReads();
        throw error;
      } finally {
        flush();
      }
    },
    close: (): void => void db.$client.close(),
  };
}
