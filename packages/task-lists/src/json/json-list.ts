import { posix } from 'node:path';
import type { ReadProjectFile } from '@ralphd/contracts';
import { checkedChange, unknownTask } from '../checked-change.ts';
import { plainWord } from '../field-names.ts';
import { linkTasks, type ReportFault } from '../link-tasks.ts';
import { planPaths } from '../plan-files.ts';
import { readSource, type Source } from '../source.ts';
import type { TaskList } from '../task-list.ts';
import { addTask, findVacancy } from './add-task.ts';
import { editTask } from './edit-task.ts';
import { findEntries } from './entries.ts';
import { fieldValue, scalarText } from './fields.ts';
import { isObject, JsonDocument, type JsonObject } from './json-document.ts';
import { type Member, readMembers } from './members.ts';
import { readSpecs } from './specs.ts';
import { jsonTicker } from './ticks.ts';

function progressFile(path: string, root: JsonObject): string | null {
  if (path === planPaths.list) return planPaths.progress;
  if ('userStories' in root && 'name' in root) return '.ralph-tui/progress.md';
  const isPrd = 'userStories' in root || /^prd\.json$/i.test(posix.basename(path));
  return isPrd ? posix.join(posix.dirname(path), 'progress.txt') : null;
}

export async function readJsonList(
  source: Source,
  read: ReadProjectFile,
  report: ReportFault,
): Promise<{ list: TaskList; members: Member[] }> {
  const { path } = source;
  const document = new JsonDocument(source);
  const { entries, end } = findEntries(document);
  const specs = await readSpecs(source, entries, read, report);
  const members = readMembers(document, entries, specs, report);
  const tasks = linkTasks(members, report);
  const vacancy = await findVacancy(path, members, read);

  const documentPaths = posix.dirname(path) === '.agent' ? [planPaths.prd, planPaths.summary] : [];
  const [prd, summary] = await Promise.all(documentPaths.map((documentPath) => readSource(documentPath, read)));
  const sources = [source, ...specs.map((spec) => spec?.source), prd, summary];
  const root = isObject(document.value) ? document.value : {};
  const branchKey = Object.keys(root).find((key) => /^branch(name)?$/.test(plainWord(key)));

  let ticker: TaskList['tick'] | undefined;
  const list: TaskList = {
    path,
    tasks,
    files: [...new Map(sources.flatMap((each) => (each ? [[each.path, each.file] as const] : []))).values()],
    branch: (branchKey && scalarText(root[branchKey])) ?? null,
    summary: summary?.text.replace(/\r\n?/g, '\n').trim() || (scalarText(fieldValue(root, 'description')) ?? ''),
    progressFile: progressFile(path, root),
    specOf: (id) => members.find(({ task }) => task.id === id)?.spec?.source.path,
    tick(ids) {
      if (ids.length === 0) return [];
      ticker ??= jsonTicker(document, members);
      return ticker(ids);
    },
    add: (task) => addTask({ document, members, tasks, end, vacancy }, task),
    edit(id, edit) {
      const member = members.find(({ task }) => task.id === id);
      if (!member) throw unknownTask(path, id);
      return editTask({ document, members, tasks }, member, checkedChange(path, tasks, id, edit));
    },
  };
  return { list, members };
}
