import type { Improvement } from '@ralphd/core';
import { isScalar, parseDocument } from 'yaml';
import type { Services } from '../services.ts';
import { guidancePath, promptPath, promptText } from '../steps/agent/briefing.ts';
import type { Site } from '../workplace/site.ts';
import { loadSettings, settingsFile } from './load.ts';

interface Edit {
  path: string;
  before: string;
  content: string;
}

/** What a self-improvement would do to the checkout as it is now. */
export function editOf({ store, folders }: Services, site: Site, change: Improvement['change']): Edit {
  const files = site.checkoutFiles();
  const { settings } = loadSettings(folders.home, files, {}, store.projects.approved(site.project.id));
  const edit = (path: string, before: string, content: string): Edit => ({
    path,
    before,
    content: before.includes('\r\n') ? content.replace(/\r?\n/g, '\r\n') : content,
  });
  const append = (path: string, before: string, text: string): Edit =>
    edit(path, before, before.trim() === '' ? `${text}\n` : `${before.trimEnd()}\n\n${text}\n`);
  if ('guidance' in change) {
    const path = guidancePath(files, settings);
    return append(path, files.exact(path) ?? '', change.guidance);
  }
  if ('role' in change) {
    const path = promptPath(change.role, settings);
    return append(path, files.exact(path) ?? promptText(folders, files, change.role, settings), change.prompt);
  }
  const document = parseDocument(files.text(settingsFile) ?? '');
  const keys = change.setting.split('.');
  const group = keys.slice(0, -1);
  // A group whose children are all commented out has no value to set one in.
  const empty = document.getIn(group, true);
  if (group.length > 0 && isScalar(empty))
    document.setIn(group, Object.assign(document.createNode({}), { commentBefore: empty.comment }));
  document.setIn(keys, change.value);
  const content = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return edit(settingsFile, files.exact(settingsFile) ?? '', content);
}
