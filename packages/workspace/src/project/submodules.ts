import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathSegments } from '../git/paths.ts';
import { locateProject, type Project } from './project.ts';
import { readSettings } from './settings.ts';

export interface Submodule {
  path: string;
  /** Null until the user has checked it out. */
  project: Project | null;
}

export async function findSubmodules({ git, root }: Project): Promise<Submodule[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const declared = [...(await readSettings(git, '.gitmodules'))];
  const paths = declared.filter(([key, path]) => key.endsWith('.path') && pathSegments(path)?.length);
  return Promise.all(
    paths.map(async ([, path]) => ({
      path,
      project: existsSync(join(root, path, '.git')) ? await locateProject(join(root, path)) : null,
    })),
  );
}
