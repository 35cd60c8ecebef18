import type { Diff, FileChange } from '@ralphd/contracts';

// Paths are from the repository's root, with forward slashes. `Tree` and `Commit` are object ids.

export interface Revision {
  commit: string;
  tree: string;
}

/** New text for a path, or null to delete it. */
export interface FileEdit {
  path: string;
  content: string | null;
}

export interface Checkout {
  /** The real path of the work tree's root. */
  root: string;
  /** From the root to the folder that was named: empty, or ending in a slash. */
  prefix: string;
  /** What a lane's git must be able to read: the object folders that it borrows. */
  objectFolders: string[];
  /** The git folders, which must stay out of an agent's reach. */
  gitFolders: string[];
}

export interface MergeRequest {
  commit: string;
  message: string;
  /**
   * Control files whose text in the checkout is already part of `commit`. While the checkout still has that text,
   * `commit`'s version wins, whether the file is untracked, edited, staged or committed there.
   */
  adopted: { path: string; content: string }[];
}

export type MergeResult =
  | { status: 'merged' | 'up-to-date'; branch: string; commit: string }
  /** Nothing was touched. */
  | { status: 'refused'; reason: string; fix: string };

/** A project's git, as ralphd uses it. Only `mergeIntoCheckout` touches the user's files, index or HEAD. */
export interface Repository {
  readonly checkout: Checkout;
  /** The user's HEAD. `branch` is null when it is detached. */
  head(): Promise<Revision & { branch: string | null }>;
  resolve(revision: string): Promise<Revision | null>;
  /** `from` null: the ref must not exist. False if the ref is elsewhere. A `UserError` if it is a checked-out branch. */
  moveRef(ref: string, to: string, from: string | null): Promise<boolean>;
  /** Sets one of ralphd's own refs under `refs/ralphd/`. */
  keep(ref: string, commit: string): Promise<void>;
  /** Deletes a ref, or all the refs below a prefix that ends in a slash. */
  deleteRefs(refOrPrefix: string): Promise<void>;
  isValidBranchName(name: string): Promise<boolean>;
  isAncestor(ancestor: string, descendant: string): Promise<boolean>;
  /** Text of a regular file in a tree. Null for anything else, or past 64 MB. */
  readFile(tree: string, path: string): Promise<string | null>;
  /** The files below a folder of a tree. */
  listFiles(tree: string, folder: string): Promise<string[]>;
  /** With no rename detection. */
  changes(from: string, to: string): Promise<FileChange[]>;
  /** A unified diff with renames found, cut at `maxBytes`. */
  diff(from: string, to: string, maxBytes: number): Promise<Diff>;
  editTree(tree: string, edits: FileEdit[]): Promise<string>;
  /** `tree` with these paths as they are in `source`: absent there, absent here. */
  takePaths(tree: string, source: string, paths: string[]): Promise<string>;
  /** With the user's identity. No hook runs. */
  commit(tree: string, parents: string[], message: string): Promise<Revision>;
  /** Conflicted files hold markers in `tree`. Notes files (`progress.txt`, `LOG.md`, changelogs) merge by union. */
  merge(ours: string, theirs: string): Promise<{ tree: string; conflicts: string[] }>;
  /** Three-way, line by line; where both changed a line, `preferred` wins. */
  mergeText(base: string, preferred: string, other: string): Promise<string>;
  /** Fast-forward or a merge commit. It never overwrites an edit, and leaves staged and unstaged work as it was. */
  mergeIntoCheckout(request: MergeRequest): Promise<MergeResult>;
  /** The remote that a branch would be pushed to. `host` is null for a local path. */
  remote(): Promise<{ name: string; host: string | null } | null>;
  push(remote: string, branch: string, env: Record<string, string>): Promise<void>;
  /** `dir` is the working copy; `privateDir` holds ralphd's index for it and is hidden from the agent. */
  lane(dir: string, privateDir: string): Lane;
}

/** A reusable working copy. Nothing that an agent leaves in it is trusted, run or followed. */
export interface Lane {
  readonly dir: string;
  /**
   * Makes the files equal `tree`, with a fresh `.git` whose HEAD is `head` on `branch`. Ignored files stay; other
   * files are removed, so the caller snapshots first. It builds or mends the lane as needed, and costs what changed.
   * `untouched` promises that nothing has run in the lane since its last snapshot or checkout, which saves a scan.
   */
  checkout(state: { tree: string; head: Revision; branch: string; untouched?: boolean }): Promise<void>;
  /** The files as a tree. Null if the lane has gone, which is never mistaken for an agent that deleted everything. */
  snapshot(): Promise<string | null>;
  /** A regular file, ignored or not, with no symlink on the way to it. Null otherwise, or past `maxBytes`. */
  readFile(path: string, maxBytes: number): Promise<Buffer | null>;
  /** The regular files below a folder, ignored or not, that changed since a time. */
  filesChangedSince(folder: string, since: number): Promise<string[]>;
  /** Writes a file that snapshots leave out, such as `.env.local`, and never through a symlink. */
  placeFile(path: string, content: Buffer): Promise<void>;
  /** What is there and no snapshot holds, bar placed files. A folder that is ignored whole is one entry, ending in a slash. */
  ignored(): Promise<string[]>;
  /** Takes such entries out of the lane. The returned function puts back each one whose place is still free. */
  setAside(entries: string[]): Promise<() => Promise<void>>;
  remove(): Promise<void>;
}
