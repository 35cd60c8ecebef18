// Proves that the import rules in biome.json can fail: plants imports in a scratch copy, and lints it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { root } from './sources.mjs';

const layout = 'lint/style/noRestrictedImports';
const undeclared = 'lint/correctness/noUndeclaredDependencies';
const protocol = 'lint/style/useNodejsImportProtocol';

/** A file, what it imports, and the rule that must refuse it. With no rule, it must pass. */
const planted = [
  ['packages/agents/src/a.ts', '@ralphd/contracts'],
  ['packages/agents/src/a.ts', '@ralphd/sandbox', layout],
  ['packages/agents/src/a.ts', '@ralphd/daemon', layout],
  ['packages/agents/src/a.ts', '../../sandbox/src/index.ts', layout],
  ['packages/agents/src/a.ts', 'better-sqlite3', layout],
  ['packages/agents/src/a.ts', '@ralphd/testkit', undeclared],
  ['packages/agents/src/a.test.ts', '@ralphd/testkit'],
  ['packages/agents/src/a.test.ts', '@ralphd/sandbox', layout],
  ['packages/core/src/a.ts', 'node:path'],
  ['packages/core/src/a.ts', 'node:child_process', layout],
  ['packages/core/src/a.ts', 'node:fs/promises', layout],
  ['packages/core/src/a.ts', 'fs', protocol],
  ['packages/core/src/a.ts', '@ralphd/workspace', layout],
  ['packages/core/src/a.test.ts', 'node:fs'],
  ['apps/cli/src/a.ts', '@ralphd/client'],
  ['apps/cli/src/a.ts', '@ralphd/core', layout],
  ['apps/cli/src/a.ts', '../../daemon/src/main.ts', layout],
  ['apps/dashboard/src/a.tsx', '@ralphd/daemon', layout],
  ['apps/dashboard/src/a.tsx', 'drizzle-orm', layout],
  ['apps/daemon/src/engine/a.ts', '@ralphd/core'],
  ['apps/daemon/src/engine/a.ts', '@ralphd/cli', layout],
  ['apps/daemon/src/engine/a.ts', 'drizzle-orm/sqlite-core', layout],
  ['apps/daemon/src/engine/a.ts', 'better-sqlite3', layout],
  ['apps/daemon/src/store/a.ts', 'drizzle-orm/sqlite-core'],
  ['apps/daemon/src/store/a.ts', '../../../../packages/core/src/index.ts', layout],
].map(([path, source, rule], index) => ({ path: path.replace('/a.', `/planted-${index}.`), source, rule }));

const scratch = mkdtempSync(join(tmpdir(), 'ralphd-imports-'));
try {
  cpSync(join(root, 'biome.json'), join(scratch, 'biome.json'));
  for (const { path, source } of planted) {
    const manifest = path.replace(/src\/.*/, 'package.json');
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    cpSync(join(root, manifest), join(scratch, manifest));
    writeFileSync(join(scratch, path), `export * from '${source}';\n`);
  }
  const args = ['lint', '--vcs-enabled=false', '--reporter=json', '--max-diagnostics=none', 'apps', 'packages'];
  const { stdout } = spawnSync(join(root, 'node_modules/.bin/biome'), args, { cwd: scratch, encoding: 'utf8' });
  const errors = JSON.parse(stdout).diagnostics.filter((diagnostic) => diagnostic.severity === 'error');
  for (const { path, source, rule } of planted) {
    const broken = errors.filter((error) => error.location.path === path).map((error) => error.category);
    if (rule) assert(broken.includes(rule), `${rule} lets ${path} import ${source}.`);
    else assert.deepEqual(broken, [], `${path} should be free to import ${source}.`);
  }
  console.log(`The import rules judged all ${planted.length} planted imports rightly.`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
