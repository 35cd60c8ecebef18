import { isAbsolute } from 'node:path';
import type { FileChange } from '@ralphd/contracts';
import { commitMessage, firstLine } from '@ralphd/core';
import type { TextFile } from '@ralphd/task-lists';
import type { Revision } from '@ralphd/workspace';
import type { StepContext } from '../context.ts';

/** The exact commit that would land: the work on `parent`, with the task ticked in the user's own format. */
export async function buildCandidate(context: StepContext, parent: Revision, merged: string): Promise<Revision> {
  const { workplace, task } = context;
  const { site, loop } = workplace;
  const changes = await site.changes(parent.tree, merged);
  const tree = await site.editTree(merged, await bookkeeping(context, merged, changes));
  if (tree === parent.tree) return parent;
  const message = commitMessage({
    kind: task.kind,
    spec: task.spec,
    note: task.memory.note ?? '',
    changes,
    loopName: loop.name,
  });
  return site.repository.commit(tree, [parent.commit], message);
}

async function bookkeeping(
  { store, workplace, task }: StepContext,
  tree: string,
  changes: FileChange[],
): Promise<TextFile[]> {
  const { taskFile } = workplace.loop;
  if (taskFile === null || isAbsolute(taskFile) || task.origin === 'ralphd') return [];
  const read = workplace.site.readerOf(tree);
  const { versions } = workplace.controls.followed;
  const version = await versions.read(taskFile, read);
  const added = store.tasks.withOrigin(workplace.loopId, 'agent').map(({ spec }) => spec);
  const files = await versions.update(version, read, added, [task.id]);

  // A project that keeps a log of progress gets its entry even from an agent that wrote none.
  const { progressFile: path } = version.list;
  const log = path === null || changes.some((change) => change.path === path) ? null : await read(path);
  if (path === null || log === null) return files;
  const entry = `${new Date().toLocaleDateString('sv')} — ${task.id}: ${task.title}\n\n${firstLine(task.memory.note ?? '', 300)}`;
  return [...files, { path, content: withEntry(path, log, entry.trim()) }];
}

/** `LOG.md` has its newest entry first, and `progress.txt` has it last. */
function withEntry(path: string, log: string, entry: string): string {
  const newest = path.endsWith('.md') ? log.search(/^### /m) : -1;
  const heading = path.endsWith('.md') ? '###' : '##';
  const text = newest < 0 ? `\n${heading} ${entry}\n` : `${heading} ${entry}\n\n`;
  const written = log.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
  return newest < 0 ? log + written : log.slice(0, newest) + written + log.slice(newest);
}
