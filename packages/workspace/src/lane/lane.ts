import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { appendFile, lstat, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { nullIfAbsent, readIfPresent, removeFolder } from '../disk.ts';
import { joinFields, splitFields } from '../git/git.ts';
import { submoduleMode } from '../git/objects.ts';
import { writableSegments } from '../git/paths.ts';
import { inTurn } from '../in-turn.ts';
import type { Project } from '../project/project.ts';
import type { Lane } from '../workspace.ts';
import { draftAgentGit } from './agent-git.ts';
import { moveAside, moveBack } from './aside.ts';
import { filesChangedSince, isRealFolder, makeRealFolders, readInside, writeInside } from './contained.ts';
import { pastObstacles } from './obstacles.ts';
import { type Template, templateOf } from './template.ts';
import { ignoreRule, WorkTree } from './work-tree.ts';

const excludesWith = (template: Template, placed: string[]): string =>
  [template.excludes, ...template.installed, ...placed.map(ignoreRule), ''].join('\n');

/** All of a lane's state is on disk, so it is the same after a restart. */
export function openLane(project: Project, folder: string, privateFolder: string): Lane {
  const [dir, privateDir] = [resolve(folder), resolve(privateFolder)];
  const placedList = join(privateDir, 'placed');
  /** Present while the files are a mix of two trees, which no snapshot may take for work. */
  const unfinishedMark = join(privateDir, 'checking-out');
  const exclusively = <T>(work: () => Promise<T>): Promise<T> =>
    inTurn(dir, () => pastObstacles(dir, privateDir, work));
  const load = async (): Promise<{ template: Template; placed: string[]; files: WorkTree }> => {
    const [template, placed] = [await templateOf(project), splitFields(await readIfPresent(placedList))];
    return { template, placed, files: new WorkTree(template, dir, privateDir, placed) };
  };

  return {
    dir,

    checkout: ({ tree, head, branch, untouched }) =>
      exclusively(async () => {
        const { template, placed, files } = await load();
        mkdirSync(privateDir, { recursive: true });
        writeFileSync(unfinishedMark, '');
        await makeRealFolders(dir);
        const excludes = excludesWith(template, placed);
        const drafting = draftAgentGit(privateDir, template, { commit: head.commit, branch, excludes });
        await files.checkout(tree, untouched).finally(() => drafting.catch(() => {}));
        await checkoutSubmodules(template, tree, dir, privateDir);
        (await drafting)(dir, files.index);
        rmSync(unfinishedMark);
      }),

    snapshot: () =>
      exclusively(async () => {
        const { files } = await load();
        if (!(await isRealFolder(dir)) || !existsSync(files.index) || existsSync(unfinishedMark)) return null;
        // A deleted lane can leave its mount point behind, or be made again by the agent's next write.
        const hasGit = await lstat(join(dir, '.git')).catch(nullIfAbsent);
        return !hasGit && (await files.hasLostEveryFile()) ? null : files.snapshot();
      }),

    readFile: (path, maxBytes) => readInside(dir, path, maxBytes),

    filesChangedSince: (below, since) => filesChangedSince(dir, below, since),

    placeFile: (path, content) =>
      exclusively(async () => {
        const segments = writableSegments(path);
        const name = segments.join('/');
        const { template, placed } = await load();
        if (!placed.includes(name)) {
          // Recorded first: no crash may leave the file there without its record.
          await mkdir(privateDir, { recursive: true });
          await appendFile(placedList, joinFields([name]), { flush: true });
          await writeInside(dir, ['.git', 'info', 'exclude'], excludesWith(template, [...placed, name]));
        }
        await writeInside(dir, segments, content);
      }),

    ignored: () => exclusively(async () => (await load()).files.ignored()),

    async setAside(entries) {
      const shelf = await mkdtemp(join(privateDir, 'aside-'));
      await exclusively(() => moveAside(dir, shelf, entries));
      return () => exclusively(() => moveBack(dir, shelf, entries));
    },

    remove: () =>
      exclusively(async () => {
        // The index goes first, so that a half-removed lane counts as gone.
        await rm(join(privateDir, 'index'), { force: true });
        for (const path of [dir, privateDir]) await removeFolder(path);
      }),
  };
}

/** Gives each submodule the files of its pinned commit, from the objects in the user's checkout. */
async function checkoutSubmodules(parent: Template, tree: string, dir: string, privateDir: string): Promise<void> {
  for (const { path, template } of parent.submodules) {
    const entry = await parent.project.trees.entryAt(tree, path);
    if (entry?.mode !== submoduleMode) continue;
    const { objects } = template.project;
    const pinned = (await objects.readCommit(entry.id))?.tree ?? objects.emptyTree;
    const [folder, privateFolder] = [join(dir, path), join(privateDir, 'submodules', encodeURIComponent(path))];
    await makeRealFolders(dir, writableSegments(path));
    await new WorkTree(template, folder, privateFolder).checkout(pinned);
    await checkoutSubmodules(template, pinned, folder, privateFolder);
  }
}
