import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { createRepository, scratchFolder, type TestRepository, writeFiles } from '@ralphd/testkit';
import { execaSync } from 'execa';
import { openRepository } from './repository.ts';
import type { FileEdit, Revision } from './workspace.ts';

// The code under test reads the user's git settings, so tests get a user who has none.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', XDG_CONFIG_HOME: '/dev/null' });

export const shell = (cwd: string, script: string): string => execaSync('sh', ['-ec', script], { cwd }).stdout;

/** Every file's bytes, by path, including git's own but not its objects. */
export function fingerprint(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^\.git\/(objects|(logs\/)?refs\/(ralphd|heads\/ralph))\//.test(path));
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'base64')]));
}

export async function openProject(user: TestRepository = createRepository(), path = user.path) {
  const repository = await openRepository(path);
  const head = await repository.head();
  const commitEdits = async (files: Record<string, string | null>, parent: Revision = head): Promise<Revision> => {
    const edits: FileEdit[] = Object.entries(files).map(([path, content]) => ({ path, content }));
    return repository.commit(await repository.editTree(parent.tree, edits), [parent.commit], 'Work');
  };
  return { user, repository, head, commitEdits };
}

/** A project with one lane at its HEAD, and the means to act as an agent there. */
export async function openProjectLane(user?: TestRepository, path?: string) {
  const project = await openProject(user, path);
  const { repository, head } = project;
  const data = scratchFolder();
  const privateDir = join(data, 'private');
  const lane = repository.lane(join(data, 'lane 作業'), privateDir);
  const checkout = (tree = head.tree): Promise<void> => lane.checkout({ tree, head, branch: 'ralph/test' });
  const snapshot = async (): Promise<string> => {
    const tree = await lane.snapshot();
    if (!tree) throw new Error('The lane has gone.');
    return tree;
  };
  await checkout();
  return {
    ...project,
    lane,
    privateDir,
    checkout,
    snapshot,
    agent: (script: string): string => shell(lane.dir, script),
    write: (files: Record<string, string>): void => writeFiles(lane.dir, files),
    changes: async (): Promise<string[]> =>
      (await repository.changes(head.tree, await snapshot())).map(({ change, path }) => `${change} ${path}`),
  };
}
