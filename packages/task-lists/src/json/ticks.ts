import type { Edit } from 'jsonc-parser';
import type { TaskList } from '../task-list.ts';
import { tickWriter } from './entry-status.ts';
import type { JsonDocument } from './json-document.ts';
import { jsonEditor } from './json-writes.ts';
import type { Member } from './members.ts';

/** A loop ticks one list again and again, so the file is scanned once and each task's edit is worked out once. */
export function jsonTicker(document: JsonDocument, members: Member[]): TaskList['tick'] {
  const entries = members.map(({ entry }) => entry);
  const open = new Map(members.flatMap(({ task, entry }) => (task.status === 'done' ? [] : [[task.id, entry]])));
  const paths = [...open.values()].map(({ path }) => path);
  const writeOf = tickWriter(entries);
  const editsFor = jsonEditor(document, paths);
  const known = new Map<string, Edit[]>();

  return (ids) => {
    const edits = [...new Set(ids)].flatMap((id) => {
      const entry = open.get(id);
      if (entry && !known.has(id)) known.set(id, editsFor(writeOf(entry)));
      return known.get(id) ?? [];
    });
    return edits.length > 0 ? [document.source.edited(edits)] : [];
  };
}
