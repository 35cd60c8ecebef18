import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readIfPresent } from '../disk.ts';
import { writableSegments } from '../git/paths.ts';
import type { Template } from './template.ts';

/** The user's settings that decide how files compare. The sandbox hides the files that hold them. */
const inheritedSetting = /^core\.(autocrlf|eol|ignorecase|precomposeunicode)$|^filter\.lfs\./;

interface AgentGit {
  commit: string;
  branch: string;
  excludes: string;
}

/**
 * Writes the equal of a `git clone --shared` in the private folder, so that this can go on while git works on the
 * files. The function that it returns puts it in the lane, with an index that matches them. ralphd never reads it.
 */
export async function draftAgentGit(
  privateDir: string,
  template: Template,
  state: AgentGit,
): Promise<(dir: string, index: string) => void> {
  const [draft, discarded] = [join(privateDir, 'next.git'), join(privateDir, 'last.git')];
  const { commonDir } = template.project;
  const branchRef = `refs/heads/${writableSegments(state.branch).join('/')}`;
  const shallow = join(commonDir, 'shallow');
  const files: Record<string, string> = {
    HEAD: `ref: ${branchRef}\n`,
    config: renderConfig(template),
    [branchRef]: `${state.commit}\n`,
    'packed-refs': template.packedRefs,
    'objects/info/alternates': `${join(commonDir, 'objects')}\n`,
    'info/exclude': state.excludes,
    'info/attributes': template.attributes,
    ...(existsSync(shallow) ? { shallow: await readIfPresent(shallow) } : {}),
  };
  await Promise.all([draft, discarded].map((path) => rm(path, { recursive: true, force: true })));
  for (const [path, content] of Object.entries(files)) {
    if (content.trim() === '') continue;
    mkdirSync(dirname(join(draft, path)), { recursive: true });
    writeFileSync(join(draft, path), content);
  }

  return (dir, index) => {
    // Git compares files' times with the index's own, to know which of them it must read.
    const { atime, mtime } = statSync(index);
    copyFileSync(index, join(draft, 'index'), constants.COPYFILE_FICLONE);
    utimesSync(join(draft, 'index'), atime, mtime);
    const gitDir = join(dir, '.git');
    if (lstatSync(gitDir, { throwIfNoEntry: false })) renameSync(gitDir, discarded);
    renameSync(draft, gitDir);
  };
}

function renderConfig({ project, settings, identity }: Template): string {
  const { format } = project.objects;
  const values: Record<string, string> = {
    'core.repositoryformatversion': format === 'sha1' ? '0' : '1',
    ...(format === 'sha1' ? {} : { 'extensions.objectformat': format }),
    'core.bare': 'false',
    'core.logallrefupdates': 'true',
    'commit.gpgsign': 'false',
    'tag.gpgsign': 'false',
    'gc.auto': '0',
    'maintenance.auto': 'false',
    ...(identity ? { 'user.name': identity.name, 'user.email': identity.email } : {}),
    ...Object.fromEntries([...settings].filter(([key]) => inheritedSetting.test(key))),
  };
  return Object.entries(values)
    .map(([key, value]) => `${key.replace(/^(.+)\.(\w+)$/, '[$1]\n\t$2')} = ${JSON.stringify(value)}\n`)
    .join('');
}
