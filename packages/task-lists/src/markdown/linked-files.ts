import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';
import type { ReadProjectFile } from '@ralphd/contracts';
import { mapInBatches, pathInProject, readSource, type Source } from '../source.ts';
import type { Item } from './items.ts';
import { markdownSpec } from './markdown-spec.ts';

export interface LinkedFile {
  /** The link as it is written, and its text. */
  link: string;
  label: string;
  source: Source;
  sections: Record<string, string | string[]>;
}

/** Only a link into a `task` or `tasks` folder is followed. Any other file, such as a README, is the agent's to edit. */
export function taskLink(text: string): { link: string; label: string; target: string } | undefined {
  for (const [link, label = '', target = ''] of text.matchAll(/\[([^[\]]*)\]\(<?([^()<>[\]#]+\.md)>?\)/gi)) {
    if (/(^|\/)(sub)?tasks?\//i.test(target)) return { link, label, target: decodePercents(target) };
  }
  return undefined;
}

/** Each item's task file, where it links to one that exists. */
export async function readLinkedFiles(
  list: Source,
  items: Item[],
  read: ReadProjectFile,
): Promise<(LinkedFile | undefined)[]> {
  if (!/\.md>?\)/i.test(list.text)) return [];
  const loaded = new Map<string, Promise<Pick<LinkedFile, 'source' | 'sections'> | null>>();
  return mapInBatches(items, async (item) => {
    const link = taskLink(item.text);
    const path = link && pathInProject(posix.dirname(list.path), link.target);
    if (!path || path === list.path) return undefined;
    if (!loaded.has(path)) {
      loaded.set(
        path,
        readSource(path, read).then((source) => source && { source, sections: markdownSpec(source) }),
      );
    }
    const file = await loaded.get(path);
    return file ? { ...link, ...file } : undefined;
  });
}
