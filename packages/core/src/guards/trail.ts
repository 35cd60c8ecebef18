import type { Versions } from './versions.ts';

/** Something that decides what a check does. */
export interface CheckPart {
  path: string;
  /** For a person: "the `test` script in package.json". */
  label: string;
  /** Whether an edit to the file at `path` changes this part. */
  isAltered(before: string, after: string): boolean;
}

/** The way from a check's command to everything that it runs, as things stood before the work. */
export interface Trail {
  versions: Versions;
  add(part: CheckPart): void;
  /** Goes on into a shell script that runs in `folder`. */
  follow(script: string, folder: string): Promise<void>;
}

export interface Command {
  /** Without its folder. */
  program: string;
  words: string[];
  folder: string;
}

/** Adds the parts that a command reaches, where it is one that this follower knows. */
export type Follower = (command: Command, trail: Trail) => Promise<void>;
