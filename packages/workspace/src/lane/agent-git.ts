import { constants, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { copyFile, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readIfPresent } from '../disk.ts';
import { writableSegments } from '../git/paths.ts';
import type { Template } from './template.ts';

/** The user's settings that decide how files compare. The sandbox hides the files that hold them. */
const inheritedSetting = /^core\.(autocrlf|eol|ignorecase|precomposeunicode)$|^filter\.lfs\./;

interface AgentGit {
  commit: string;
  branch: string;
  /** An index that matches the lane's files. */
  index: string;
  excludes: string;
}

/** Replaces the lane's `.git` with the equal of a `git clone --shared`. ralphd writes it and never reads it. */
export async function writeAgentGit(dir: string, template: Template, state: AgentGit): Promise<void> {
  const gitDir = join(dir, '.git');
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
  await rm(gitDir, { recursive: true, force: true });
  for (const [path, content] of Object.entries(files)) {
    if (content.trim() === '') continue;
    mkdirSync(dirname(join(gitDir, path)), { recursive: true });
    writeFileSync(join(gitDir, path), content, { flag: 'wx' });
  }
  // Git compares files' times with the index's own, to know which of them it must read.
  const { atime, mtime } = await stat(state.index);
  await copyFile(state.index, join(gitDir, 'index'), constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  await utimes(join(gitDir, 'index'), atime, mtime);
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
