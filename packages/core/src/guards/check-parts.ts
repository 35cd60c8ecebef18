import { posix } from 'node:path';
import { followMake } from './make-rules.ts';
import { followPackageScripts } from './package-scripts.ts';
import { followScriptFiles } from './script-files.ts';
import { commandsOf, pathFrom } from './shell.ts';
import type { CheckPart, Follower, Trail } from './trail.ts';
import type { Versions } from './versions.ts';

const followers: Follower[] = [followPackageScripts, followMake, followScriptFiles];

/** Ends a script that calls itself from ever deeper folders. */
const mostScripts = 5_000;

/** Labels the parts of a check that the work has changed. */
export async function alteredParts(command: string, versions: Versions): Promise<string[]> {
  const parts: CheckPart[] = [];
  const followed = new Set<string>();
  const trail: Trail = {
    versions,
    add(part) {
      if (versions.changed.has(part.path)) parts.push(part);
    },
    async follow(script, start) {
      const key = `${start}\0${script}`;
      if (followed.has(key) || followed.size >= mostScripts) return;
      followed.add(key);
      // A `cd` ends with its subshell, or is undone by one to a computed place.
      const mayReturn = /\(\s*cd |\bcd (?:-|"?\$)/.test(script);
      let folder = start;
      for (const words of commandsOf(script)) {
        const program = posix.basename(words[0] ?? '');
        const destination = program === 'cd' ? words[1] : undefined;
        if (destination && !destination.includes('$')) folder = pathFrom(folder, destination);
        for (const place of new Set(mayReturn ? [folder, start] : [folder])) {
          for (const follower of followers) await follower({ program, words, folder: place }, trail);
        }
      }
    },
  };
  await trail.follow(command, '.');

  const labels = new Set<string>();
  for (const { path, label, isAltered } of parts) {
    if (isAltered(await versions.before(path), await versions.after(path))) labels.add(label);
  }
  return [...labels];
}
