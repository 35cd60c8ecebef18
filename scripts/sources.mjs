import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** The file in a build that holds the hash of what it was built from. */
export const stampName = '.built-from';

const notSource = /^(?:node_modules|\.next|out|next-env\.d\.ts|\.DS_Store)$|\.test\.ts$|\.tsbuildinfo$/;

function filesIn(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => !notSource.test(entry.name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name)));
}

/** Changes whenever a build would. */
export function sourcesHash() {
  const paths = ['package-lock.json', 'tsconfig.base.json', ...['apps', 'packages', 'scripts'].flatMap(filesIn)];
  const hash = createHash('sha256');
  for (const path of paths.sort()) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  return hash.digest('hex');
}
