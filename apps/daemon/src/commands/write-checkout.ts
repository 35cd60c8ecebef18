import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { UserError } from '@ralphd/contracts';
import type { TextFile } from '@ralphd/task-lists';
import { writeFileSync as writeAtomically } from 'atomically';
import { isInside } from '../settings/checkout-files.ts';
import type { Site } from '../workplace/site.ts';

/** The only writes to a user's files besides a merge, each at their own command. An absolute path is one that they named. */
export function writeToCheckout(site: Site, files: TextFile[]): void {
  const targets = files.map(({ path, content }) => ({ target: resolve(site.project.path, path), path, content }));
  for (const { target, path } of targets) {
    if (isAbsolute(path) || isInside(site.repository.checkout.root, nearestReal(target))) continue;
    throw new UserError(`${path} leads out of the repository.`, 'Replace that link with a real file or folder.');
  }
  for (const { target, content } of targets) {
    mkdirSync(dirname(target), { recursive: true });
    writeAtomically(target, content, { fsync: targets.length < 10 });
  }
}

function nearestReal(path: string): string {
  return existsSync(path) ? realpathSync(path) : nearestReal(dirname(path));
}
