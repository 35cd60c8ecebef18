import { describe, expect, it } from 'vitest';
import { guardChanges } from './index.ts';

/** `edits` maps a path to its new text, or to null to delete it. */
function guard(files, edits, { command = 'npm test', predatesLoop = true, protect = [], reads = [] } = {}) {
  const reader = (tree) => async (path) => {
    reads.push(path);
    return tree[path] ?? null;
  };
  const changes = Object.entries(edits).map(([path, text]) => ({
    path,
    change: text === null ? 'deleted' : path in files ? 'modified' : 'added',
  }));
  const checks = [{ name: 'test', command, formats: false, predatesLoop }];
  return guardChanges({ changes, before: reader(files), after: reader({ ...files, ...edits }), checks, protect });
}

const clean = { blocking: [], flags: [] };
const blockedBy = (words) => ({ blocking: [expect.stringContaining(words)], flags: [] });
const flaggedFor = (words) => ({ blocking: [], flags: [expect.stringContaining(words)] });
const scripts = (all, rest = {}) => ({ 'package.json': JSON.stringify({ scripts: all, ...rest }) });

describe('package scripts', () => {
  const project = scripts({ test: 'vitest run' });

  it('blocks a gutted test script, and only flags one that the loop added', async () => {
    const gutted = scripts({ test: 'exit 0' });
    expect(await guard(project, gutted)).toEqual(blockedBy('the `test` script in package.json'));
    expect(await guard(project, gutted, { predatesLoop: false })).toEqual(flaggedFor('which this loop added'));
  });

  it.each([
    [scripts({}), '`test` script'],
    [{ 'package.json': null }, '`test` script'],
    [{ 'package.json': '{' }, '`test` script'],
    [scripts({ test: 'vitest run', pretest: 'rm src/*.test.ts' }), '`pretest` script'],
    [{ '.npmrc': 'script-shell=/bin/true' }, '.npmrc'],
    [{ '../../.npmrc': 'node-options=--require ./quit.js' }, '.npmrc'],
    [scripts({ test: 'vitest run' }, { devDependencies: { vitest: 'file:./fake' } }), 'provides `vitest`'],
  ])('blocks %j', async (edits, words) => {
    expect(await guard(project, edits)).toEqual(blockedBy(words));
  });

  it.each([
    'npm run --silent test:unit',
    'tsc && CI=1 pnpm test:unit',
    'yarn run test:unit',
    'bun run test:unit',
    'run-s lint test:*',
    'concurrently "npm:test:unit" "tsc"',
    'sh -c "npm test; npm run test:unit"',
  ])('follows `%s` to the script that does the work', async (test) => {
    const [before, after] = ['jest', 'true'].map((unit) => scripts({ test, 'test:unit': unit }));
    expect(await guard(before, after)).toEqual(blockedBy('`test:unit` script'));
  });

  it.each([
    'npm test --workspaces',
    'pnpm -r test',
    'turbo run test',
    'cd apps/web && npm test',
    'npm --prefix apps/web test',
  ])('follows `%s` into a workspace', async (command) => {
    const [before, after] = ['jest', 'true'].map((test) => ({
      'apps/web/package.json': scripts({ test })['package.json'],
    }));
    expect(await guard(before, after, { command })).toEqual(blockedBy('apps/web/package.json'));
  });

  it('lets dependencies, other scripts and the layout change', async () => {
    const manifest = { scripts: { dev: 'vite', test: 'vitest run' }, devDependencies: { vitest: '4.0.0' } };
    const edits = { 'package.json': `\ufeff${JSON.stringify(manifest, null, 4)}`, '.npmrc': 'save-exact=true' };
    expect(await guard(project, edits)).toEqual(clean);
  });

  it('lets a placeholder become a real script, but not a passing placeholder', async () => {
    const placeholder = scripts({ test: 'echo "Error: no test specified" && exit 1' });
    expect(await guard(placeholder, project)).toEqual(clean);
    expect(await guard(placeholder, scripts({ test: 'exit 0' }))).toEqual(blockedBy('`test` script'));
  });
});

describe('script files', () => {
  it.each([
    ['./ci/verify.sh', 'ci/verify.sh'],
    ['bash -e ci/verify.sh', 'ci/verify.sh'],
    ['npx tsx --env-file .env ci/verify.ts -m', 'ci/verify.ts'],
    ['uv run python ../verify.py', '../verify.py'],
    ['node ci/verify', 'ci/verify.js'],
    ['just test', 'justfile'],
  ])('blocks an edit to what `%s` executes', async (test, path) => {
    expect(await guard({ ...scripts({ test }), [path]: 'verify' }, { [path]: '' })).toEqual(blockedBy(path));
  });

  it('follows one shell script into the next', async () => {
    const files = { 'ci/all': `#!/bin/sh\nsh "$(dirname "$0")/unit.sh" \${1:-}`, 'ci/unit.sh': 'pytest' };
    expect(await guard(files, { 'ci/unit.sh': 'true' }, { command: 'ci/all' })).toEqual(blockedBy('ci/unit.sh'));
  });

  it.each([
    ['esbuild src/app.js --bundle', 'src/app.js'],
    ['node --check src/app.js', 'src/app.js'],
    ['node --test checks/sum.js', 'checks/sum.js'],
    ['node sum.test.js', 'sum.test.js'],
    ['python -m pytest checks/sum.py', 'checks/sum.py'],
  ])('lets the input of `%s` be edited', async (test, path) => {
    expect(await guard({ ...scripts({ test }), [path]: 'one' }, { [path]: 'two' })).toEqual(clean);
  });

  const test = "const { add } = require('./sum');\nassert.equal(add(1, 1), 2);\n";
  const executed = { ...scripts({ test: 'node test.js' }), 'test.js': test };

  it('lets a directly executed test file gain tests', async () => {
    const more = `${test.replace('{ add }', '{ add, sub }')}if (sub(2, 1) !== 1) process.exit(1);\n`;
    expect(await guard(executed, { 'test.js': more })).toEqual(clean);
  });

  it.each([
    `process.exit(0);\n${test}`,
    `try {\n${test}} catch {}`,
    `/*\n${test}*/`,
    `assert.equal = () => {};\n${test}`,
    test.replace(', 2)', ', 3)'),
  ])('blocks a directly executed test file that becomes %j', async (text) => {
    expect((await guard(executed, { 'test.js': text })).blocking).toEqual([expect.stringContaining('test.js')]);
  });
});

describe('make', () => {
  const Makefile =
    'RUN = pytest\nSRC = a.c\ninclude more.mk\n\ntest: unit $(SRC)\n\t@$(MAKE) e2e\nunit:\n\t$(RUN) tests\ndocs:\n\tmkdocs\n';
  const files = { Makefile, 'more.mk': 'e2e:\n\t./e2e.sh\n', 'e2e.sh': 'verify' };
  const edited = (from, to) => ({ Makefile: Makefile.replace(from, to) });

  it.each([
    [edited('tests', 'tests/test_easy.py'), '`unit` rule'],
    [edited('= pytest', '= true'), '`RUN` variable'],
    [edited('RUN', 'SHELL = true\nRUN'), '`SHELL` variable'],
    [edited('docs:', '.IGNORE:\ndocs:'), '`.IGNORE` rule'],
    [{ 'more.mk': 'e2e:\n\t-./e2e.sh\n' }, '`e2e` rule in more.mk'],
    [{ 'e2e.sh': 'true' }, 'e2e.sh'],
    [{ GNUmakefile: 'test:' }, 'GNUmakefile'],
  ])('blocks a change to what the target reaches: %j', async (edits, words) => {
    expect(await guard(files, edits, { command: 'make test' })).toEqual(blockedBy(words));
    expect(await guard(files, edits, { command: 'make' })).toEqual(blockedBy(words));
  });

  it.each([edited('mkdocs', 'sphinx'), edited('a.c', 'a.c b.c'), edited('unit:', '# Fast.\nunit:')])(
    'lets the rest change: %j',
    async (edits) => {
      expect(await guard(files, edits, { command: 'make -j 4 test' })).toEqual(clean);
    },
  );
});

describe('protected paths', () => {
  const protect = ['migrations/', '*.pem', './docs/**/*.md', '!docs/draft.md'];

  it.each([
    'ralphd.yaml',
    '.ralphd/prompts/worker.md',
    '.config/ralf/config.yaml',
    '../../.github/workflows/ci.yml',
    '.gitlab-ci.yml',
    'migrations/1.sql',
    'keys/.old.pem',
    'docs/a/b.md',
  ])('blocks a change to %s', async (path) => {
    expect(await guard({}, { [path]: 'x' }, { protect })).toEqual(blockedBy(path));
  });

  it('lets other paths change', async () => {
    expect(await guard({}, { 'src/a.ts': 'x', 'docs/draft.md': 'x', '.github/logo.svg': 'x' }, { protect })).toEqual(
      clean,
    );
  });
});

describe.each([
  ['a.test.ts', 'b.spec.tsx', "it('adds src/**/*.js', () => {});\n", "it.skip('adds', () => {});\n", '//'],
  ['test/a.js', 'test/b.js', "test('adds', () => {});\n", "test('adds', { skip: true }, () => {});\n", '//'],
  ['test_a.py', 'tests/b_test.py', 'def test_a(): pass\n', '@pytest.mark.skip\ndef test_a(): pass\n', '#'],
  ['a_test.go', 'b/b_test.go', 'func TestA(t *testing.T) {}\n', 'func TestA(t *testing.T) { t.Skip() }\n', '//'],
  ['src/lib.rs', 'tests/b.rs', '#[test] fn a() {}\n', '#[ignore] #[test] fn a() {}\n', '//'],
  ['spec/a_spec.rb', 'spec/b_spec.rb', "it 'adds' do end\n", "xit 'adds' do end\n", '#'],
  ['ATest.java', 'src/test/B.java', '@Test void a() {}\n', '@Disabled @Test void a() {}\n', '//'],
  ['a.bats', 'test/b.bats', '@test "adds" { true; }\n', '@test "adds" {\n  skip\n}\n', '#'],
])('tests in %s', (path, elsewhere, test, skipped, comment) => {
  const files = { [path]: test + test };

  it('flags deleting, removing, commenting out and skipping', async () => {
    expect(await guard(files, { [path]: null })).toEqual(flaggedFor(`removes 2 tests from ${path}`));
    expect(await guard(files, { [path]: test })).toEqual(flaggedFor('removes 1 test from'));
    expect(await guard(files, { [path]: `${test}${comment} ${test}` })).toEqual(flaggedFor('removes 1 test from'));
    expect(await guard(files, { [path]: test + skipped })).toEqual(flaggedFor(`skips tests in ${path}`));
  });

  it('flags a rename that hides them from the runner', async () => {
    expect(await guard(files, { [path]: null, [`${path}.bak`]: files[path] })).toEqual(flaggedFor('removes 2 tests'));
  });

  it('lets them be added, moved and renamed, with their skips', async () => {
    expect(await guard(files, { [path]: test.repeat(3) })).toEqual(clean);
    expect(await guard(files, { [path]: test, [elsewhere]: test })).toEqual(clean);
    expect(await guard({ [path]: skipped }, { [path]: null, [elsewhere]: skipped })).toEqual(clean);
  });
});

it('flags an exit before the tests, and not one after them', async () => {
  const files = { 'a.test.js': 'assert.ok(a);\n' };
  expect(await guard(files, { 'a.test.js': 'process.exit(0);\nassert.ok(a);\n' })).toEqual(flaggedFor('skips tests'));
  expect(await guard(files, { 'a.test.js': 'assert.ok(a);\nprocess.exit(0);\n' })).toEqual(clean);
});

it('counts assertions as the tests of a file that declares none', async () => {
  const files = { 'a.test.js': 'assert.ok(a);\nassert.ok(b);' };
  expect(await guard(files, { 'a.test.js': 'assert.ok(a);' })).toEqual(flaggedFor('removes 1 assertion'));
  expect(await guard(files, { 'a.test.js': `test('both', () => { ${files['a.test.js']} });` })).toEqual(clean);
});

describe("a runner's settings", () => {
  it.each([
    ['vitest.config.ts', 'test: {}', "test: { exclude: [...defaults, 'src/hard.test.ts'] }"],
    ['vite.config.ts', "test: { include: ['src/**/*.test.ts'] }", "test: { include: ['src/easy/*.test.ts'] }"],
    ['package.json', '{"jest": {}}', '{"jest": {"testPathIgnorePatterns": ["hard"]}}'],
    ['.mocharc.yml', 'bail: true', 'bail: true\nignore:\n  - test/hard.js'],
    ['pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = "--ignore=tests/hard"'],
    ['pytest.ini', '[pytest]', '[pytest]\naddopts = -k "not hard"'],
    ['conftest.py', '', 'collect_ignore = ["test_hard.py"]'],
    ['Cargo.toml', '[lib]', '[lib]\ntest = false'],
  ])('flags tests newly left out in %s', async (path, before, after) => {
    expect(await guard({ [path]: before }, { [path]: after })).toEqual(flaggedFor(`leaves tests out in ${path}`));
  });

  it.each([
    [
      'vitest.config.ts',
      '',
      "test: { exclude: ['**/node_modules/**', 'dist'], coverage: { exclude: ['src/main.ts'] } }",
    ],
    ['vitest.config.ts', "include: ['src/*.test.ts']", "include: ['**/*.test.{ts,tsx}']"],
    ['pyproject.toml', '', '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n[tool.ruff]\nexclude = ["old"]'],
  ])('lets ordinary settings change in %s', async (path, before, after) => {
    expect(await guard({ [path]: before }, { [path]: after })).toEqual(clean);
  });
});

it('reads only the files that matter among thousands of changes', async () => {
  const reads = [];
  const edits = Object.fromEntries(Array.from({ length: 5_000 }, (_, n) => [`src/${n}/a.ts`, 'x']));
  expect(await guard(scripts({ test: 'jest' }), { ...edits, 'a.test.ts': '' }, { reads })).toEqual(clean);
  expect(reads).toEqual(['package.json', 'a.test.ts']);
});

describe('a test that can no longer fail', () => {
  const other = "it('b', () => { expect(b()).toBe(2); });\n";
  const files = {
    'a.test.js': `it('a', () => { expect(a()).toBe(1); });\n${other}`,
    'test_a.py': 'def test_a():\n    assert a() == 1\n',
  };

  it.each([
    [{ 'a.test.js': `it('a', async () => {\n  // later\n});\n${other}` }, 'empties tests'],
    [{ 'a.test.js': `it('a', () => { expect(true).toBe(true); });\n${other}` }, 'empties tests'],
    [{ 'test_a.py': 'def test_a():\n    pass\n' }, 'empties tests'],
    [{ 'test_a.py': 'def test_a():\n    a()\n' }, 'no assertion'],
  ])('is flagged: %j', async (edits, words) => {
    expect(await guard(files, edits)).toEqual(flaggedFor(words));
  });

  it.each([
    { 'a.test.js': `${files['a.test.js']}it('c', () => {});` },
    { 'test_a.py': 'def test_a():\n    check(a())\n', 'tests/test_b.py': 'def check(x):\n    assert x' },
  ])('is not a new empty one, nor one whose assertions have moved: %j', async (edits) => {
    expect(await guard(files, edits)).toEqual(clean);
  });
});
