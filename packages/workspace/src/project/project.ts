import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { relative } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { nullIfAbsent } from '../disk.ts';
import { Git } from '../git/git.ts';
import { Objects } from '../git/objects.ts';
import { shellWord } from '../git/paths.ts';
import { Trees } from '../git/trees.ts';

/** The first with `merge-tree --write-tree`. */
const oldestGit = '2.38';

/** Where a project's git lives, and the means to read and write its objects. */
export interface Project {
  root: string;
  prefix: string;
  /** Holds this checkout's HEAD and index. */
  gitDir: string;
  /** Holds what linked worktrees share. */
  commonDir: string;
  git: Git;
  objects: Objects;
  trees: Trees;
}

export async function requireGit(): Promise<string> {
  const fix = `Install git ${oldestGit} or newer: "brew install git" on macOS, or see https://git-scm.com/downloads/linux`;
  const banner = await new Git('/').text(['version']).catch(() => '');
  const version = /\d+\.\d+(\.\d+)?/.exec(banner)?.[0];
  if (!version) throw new UserError('git is not installed, or not on PATH.', fix);
  if (version.localeCompare(oldestGit, 'en', { numeric: true }) < 0) {
    throw new UserError(`git ${version} is too old for ralphd.`, fix);
  }
  return version;
}

export async function locateProject(path: string): Promise<Project> {
  const folder = await realpath(path).catch(nullIfAbsent);
  if (!folder || !(await stat(folder)).isDirectory()) {
    throw new UserError(`There is no folder ${path}.`, "Give the path of your project's folder.", 'not-found');
  }
  const finder = new Git(folder);
  const questions = ['--is-bare-repository', '--show-toplevel', '--show-prefix', '--git-dir', '--git-common-dir'];
  const { code, stdout, stderr } = await finder.run(
    ['rev-parse', '--path-format=absolute', ...questions, '--show-object-format'],
    { answers: [128] },
  );
  const [bare, root = '', prefix = '', gitDir = '', commonDir = '', format = ''] = stdout.toString().split('\n');
  if (code !== 0) throw explainNoCheckout(folder, bare === 'true', stderr);
  const git = finder.with({ cwd: root, variables: { GIT_DIR: gitDir, GIT_WORK_TREE: root } });
  const objects = new Objects(git, format);
  return { root, prefix, gitDir, commonDir, git, objects, trees: new Trees(git, objects) };
}

export const firstCommitCommand = 'git add -A && git commit --allow-empty -m "Start"';

function explainNoCheckout(folder: string, bare: boolean, stderr: string): UserError {
  const quoted = shellWord(folder);
  if (bare) {
    return new UserError(`${folder} is a bare repository, with no files.`, `Use a clone of it: git clone ${quoted}`);
  }
  if (stderr.includes('not a git repository (or any')) {
    // Pasted in the home folder, that command would commit the user's keys.
    const holdsHome = !relative(folder, homedir()).startsWith('..');
    const create = holdsHome ? '' : ` If this is it, run: cd ${quoted} && git init && ${firstCommitCommand}`;
    return new UserError(`${folder} is not a git repository.`, `Run ralphd in your project's folder.${create}`);
  }
  const trustCommand = /git config --global --add safe\.directory .*/.exec(stderr)?.[0];
  if (trustCommand) return new UserError(`${folder} belongs to another user.`, `If you trust it, run: ${trustCommand}`);
  return new UserError(
    `git can't work in ${folder}: ${stderr.trim().replace(/^fatal: /, '')}.`,
    'Give a folder in which "git status" works.',
  );
}
