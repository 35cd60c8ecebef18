import type { Improvement } from '@ralphd/core';
import { parseDocument } from 'yaml';
import type { Services } from '../services.ts';
import { guidancePath, promptPath, promptText } from '../steps/briefing.ts';
import type { Site } from '../workplace/site.ts';
import { loadSettings, settingsFile } from './load.ts';

/** What a self-improvement would do to the checkout as it is now. */
export function editOf(
  { store, folders }: Services,
  site: Site,
  change: Improvement['change'],
): { path: string; before: string; content: string } {
  const files = site.checkoutFiles();
  const { settings } = loadSettings(folders.home, files, {}, store.projects.approved(site.project.id));
  const append = (path: string, before: string, text: string) => ({
    path,
    before,
    content: `${before.trimEnd()}\n\n${text.trim()}\n`.trimStart(),
  });
  if ('guidance' in change) {
    const path = guidancePath(files, settings);
    return append(path, files.exact(path) ?? '', change.guidance);
  }
  if ('role' in change) {
    const path = promptPath(change.role, settings);
    return append(path, promptText(folders, files, path, change.role), change.prompt);
  }
  const before = files.text(settingsFile) ?? '';
  const document = parseDocument(before);
  document.setIn(change.setting.split('.'), change.value);
  return { path: settingsFile, before, content: document.toString() };
}
