import { posix } from 'node:path';
import type { FileChange, ReadProjectFile } from '@ralphd/contracts';

/** The project before and after a piece of work. Each file is read once, and an absent one is empty. */
export interface Versions {
  changed: Map<string, FileChange['change']>;
  before(path: string): Promise<string>;
  after(path: string): Promise<string>;
}

export function openVersions(changes: FileChange[], before: ReadProjectFile, after: ReadProjectFile): Versions {
  const changed = new Map(changes.map(({ path, change }) => [posix.normalize(path), change]));
  const reader = (read: ReadProjectFile, absentWhen: FileChange['change']): Versions['before'] => {
    const texts = new Map<string, Promise<string>>();
    return (path) => {
      const isAbsent = changed.get(path) === absentWhen || posix.isAbsolute(path);
      const text = texts.get(path) ?? (isAbsent ? Promise.resolve('') : read(path).then(asSaved));
      texts.set(path, text);
      return text;
    };
  };
  return { changed, before: reader(before, 'added'), after: reader(after, 'deleted') };
}

/** A byte order mark or other line ends are no change. */
function asSaved(text: string | null): string {
  return (text ?? '').replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}
