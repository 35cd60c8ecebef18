import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { describe, expect, test } from 'vitest';
import { checkoutReader } from '../host/files.ts';
import { runShell } from '../host/run.ts';
import { discoverCommands } from './discover-commands.ts';

type Files = Record<string, string>;

const discover = (files: Files) => discoverCommands(async (path) => files[path] ?? null);
const manifest = (scripts: Files, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const checksOf = async (files: Files) =>
  (await discover(files)).checks.map(({ name, command, formats }) => `${name}${formats ? '*' : ''}: ${command}`);
const withDependency = { devDependencies: { vitest: '4' } };
const inFolder = (cwd: string, command = '', more = {}) =>
  runShell(command, { cwd, env: { PATH: process.env.PATH ?? '', HOME: scratchFolder(), ...more }, timeoutMs: 60_000 });

describe('package scripts', () => {
  test('become checks with stable names, the formatter first', async () => {
    const scripts = {
      test: 'vitest',
      build: 'next build',
      fallow: 'fallow',
      lint: 'eslint .',
      'type-check': 'tsc',
      fmt: 'oxfmt',
      deploy: 'vercel',
    };
    expect(await checksOf({ ...manifest(scripts), 'bun.lock': '' })).toEqual([
      'format*: bun run fmt',
      'typecheck: bun run type-check',
      'lint: bun run lint',
      'health: bun run fallow',
      'build: bun run build',
      'test: bun run test',
    ]);
  });

  test.each([
    [{ format: 'prettier --check .' }, 'format: npm run format'],
    [{ format: 'biome format .' }, 'format: npm run format'],
    [{ format: 'biome check --write .' }, 'format*: npm run format'],
    [{ format: 'prettier -c .', 'format:write': 'prettier -w .' }, 'format*: npm run format:write'],
    [{ format: 'npm run pretty -- --write', pretty: 'prettier .' }, 'format*: npm run format'],
    [{ lint: 'eslint --fix .' }, 'lint*: npm run lint'],
    [{ check: 'svelte-check', health: 'curl localhost' }, 'typecheck: npm run check'],
    [{ test: 'jest --watch', 'test:ci': 'jest' }, 'test: npm run test:ci'],
    [{ test: 'jest --watchAll=false -w 2' }, 'test: npm run test'],
    [{ test: 'echo testing && node test.js' }, 'test: npm run test'],
    [{ test: 'echo 1 | node test.js' }, 'test: npm run test'],
  ])('%j gives %s', async (scripts, expected) => {
    expect(await checksOf(manifest(scripts))).toEqual([expected]);
  });

  test.each([
    'echo "Error: no test specified" && exit 1',
    "echo 'none; yet'",
    'true',
    'exit 0',
    '',
    'nodemon --exec mocha',
    'cypress open',
  ])('`%s` is no check', async (script) => {
    expect(await checksOf(manifest({ test: script }))).toEqual([]);
  });

  test.each([
    ['jest --watchAll --coverage', 'jest --coverage'],
    ['vitest watch src', 'vitest run src'],
    ['mocha -w spec', 'mocha spec'],
    ['ng test', 'ng test --watch=false'],
  ])('`%s` runs once, as `%s`', async (script, once) => {
    const files = {
      ...manifest({ test: script }),
      [`node_modules/.bin/${once.split(' ')[0]}`]: '#!/bin/sh\necho "$(basename "$0") $*"',
    };
    const { checks } = await discover(files);
    expect((await inFolder(scratchFolder(files), checks[0]?.command)).stdout.trim()).toBe(once);
  });

  test('a BOM and CRLF change nothing', async () => {
    const text = JSON.stringify({ scripts: { test: 'vitest' } }, null, 2).replaceAll('\n', '\r\n');
    expect(await checksOf({ 'package.json': `\uFEFF${text}`, Makefile: 'lint:\r\n\tshellcheck *.sh\r\n' })).toEqual([
      'test: npm run test',
      'make lint: make lint',
    ]);
  });

  test('a broken package.json is a failing check, not a project with none', async () => {
    const files = { 'package.json': '{"scripts": ' };
    const { checks } = await discover(files);
    expect((await inFolder(scratchFolder(files), checks[0]?.command)).code).toBe(1);
  });
});

describe('set-up', () => {
  test.each([
    [{ 'package-lock.json': '' }, 'npm ci --no-audit --no-fund'],
    [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
    [{ 'bun.lockb': '' }, 'bun install --frozen-lockfile'],
    [{ 'yarn.lock': '# yarn lockfile v1' }, 'yarn install --frozen-lockfile'],
    [{ 'yarn.lock': '__metadata:\n  version: 8' }, 'yarn install --immutable'],
  ])('follows %j', async (lock, command) => {
    const { setup } = await discover({ ...manifest({}, withDependency), ...lock });
    expect(setup).toEqual({ command, inputs: ['package.json', ...Object.keys(lock)] });
  });

  test('the packageManager field wins over a stray lock file', async () => {
    const { setup } = await discover({
      ...manifest({}, { ...withDependency, packageManager: 'pnpm@9.0.0' }),
      'package-lock.json': '',
    });
    expect(setup?.command).toBe('pnpm install --no-lockfile');
  });

  test('is absent where there is nothing to install', async () => {
    expect((await discover(manifest({ test: 'node --test' }))).setup).toBeNull();
    expect(await discover({})).toEqual({ checks: [], setup: null, dev: null });
  });

  test('installs without creating a lock file', async () => {
    const files = {
      ...manifest({}, { dependencies: { local: 'file:local' } }),
      'local/package.json': '{"name":"local","version":"1.0.0"}',
    };
    const folder = scratchFolder(files);
    await inFolder(folder, (await discover(files)).setup?.command, { npm_config_offline: 'true' });
    expect(existsSync(join(folder, 'node_modules/local'))).toBe(true);
    expect(readdirSync(folder).sort()).toEqual(['local', 'node_modules', 'package.json']);
  });

  test("in a monorepo, installs at the root with the root's package manager", async () => {
    const { path } = createRepository({
      'package.json': '{}',
      'pnpm-workspace.yaml': 'packages: [apps/*]',
      'pnpm-lock.yaml': '',
      'apps/web/package.json': manifest({ test: 'vitest' })['package.json'],
    });
    const { setup, checks } = await discoverCommands(checkoutReader(join(path, 'apps/web')));
    expect(setup).toEqual({
      command: '(cd ../../ && pnpm install --frozen-lockfile)',
      inputs: ['package.json', '../../package.json', '../../pnpm-lock.yaml'],
    });
    expect(checks[0]?.command).toBe('pnpm run test');
  });
});

describe('the dev command', () => {
  const server = "require('node:http').createServer().listen(process.env.PORT)";

  test.each([
    ['next dev --turbopack', {}, 'npm run dev -- --port $PORT'],
    ['prisma generate && NODE_OPTIONS=--inspect next', { 'pnpm-lock.yaml': '' }, 'pnpm run dev --port $PORT'],
    ['vite', { 'index.html': '' }, 'npm run dev -- --port $PORT --host 127.0.0.1 --strictPort'],
    ['astro dev', {}, 'npm run dev -- --port $PORT --host 127.0.0.1'],
    ['node --watch ./server.js', { 'server.js': server }, 'npm run dev'],
  ])('serves `%s` on the port', async (dev, files, expected) => {
    expect((await discover({ ...manifest({ dev }), ...files })).dev).toBe(expected);
  });

  test("replaces a script's own port", async () => {
    const files = {
      ...manifest({ dev: 'next dev -p 3001 --turbopack' }),
      'node_modules/.bin/next': '#!/bin/sh\necho "$*"',
    };
    const { stdout } = await inFolder(scratchFolder(files), (await discover(files)).dev ?? '', { PORT: '4321' });
    expect(stdout.trim()).toBe('dev --turbopack --port 4321');
  });

  test.each([
    ['tsc --watch', {}],
    ['vite build --watch', { 'index.html': '' }],
    ['vite', {}],
    ['next build', {}],
    ['next dev --experimental-https', {}],
    ['next dev & node worker.js', {}],
    ['concurrently "next dev" "tsc -w"', {}],
    ['tsx watch cli.ts', { 'cli.ts': 'console.log(process.argv)' }],
    ['node server.js', { 'server.js': server.replace('process.env.PORT', '3000') }],
  ])('`%s` is not sure to serve pages there', async (dev, files) => {
    expect((await discover({ ...manifest({ dev }), ...files })).dev).toBeNull();
  });
});

describe('other ecosystems', () => {
  test('Cargo gets its optional tools only where they are configured', async () => {
    expect(await checksOf({ 'Cargo.toml': '[package]' })).toEqual(['cargo test: cargo test']);
    expect(await checksOf({ 'Cargo.toml': '[workspace]\n[workspace.lints.clippy]', 'rustfmt.toml': '' })).toEqual([
      'cargo fmt*: cargo fmt --all',
      'cargo clippy: cargo clippy --workspace --all-targets',
      'cargo test: cargo test --workspace',
    ]);
  });

  test('Python gets only the tools that it configures, through its own manager', async () => {
    const pyproject = '[project]\n[dependency-groups]\ndev = ["pytest>=8"]\n[tool.ruff]\n';
    expect(await checksOf({ 'pyproject.toml': pyproject, 'uv.lock': '' })).toEqual([
      'ruff: uv run --frozen --with ruff ruff check .',
      'pytest: uv run --frozen --with ruff pytest',
    ]);
    expect(await checksOf({ 'pyproject.toml': '[tool.mypy]', 'poetry.lock': '' })).toEqual(['mypy: poetry run mypy .']);
    expect(await checksOf({ 'requirements.txt': 'flask' })).toEqual([]);
    const { setup, checks } = await discover({ 'pyproject.toml': pyproject });
    expect(setup?.command).toContain("pip install --quiet 'pytest>=8' ruff pytest");
    expect(checks[1]?.command).toBe('.venv/bin/python -m pytest');
  });

  test('a Makefile adds only what was not found already', async () => {
    const Makefile =
      '.PHONY: test lint check\ntest:\n\t@echo testing\n\t$(GO) test ./...\nlint:\n\tgolangci-lint run\ncheck: lint test\n';
    expect(await checksOf({ 'go.mod': 'module a', Makefile })).toEqual([
      'go fmt*: go fmt ./...',
      'go vet: go vet ./...',
      'go test: go test ./...',
      'make lint: make lint',
    ]);
    expect(await checksOf({ Makefile: 'lint := 1\ncheck: ; @echo none\ntest: build\n\t./run\n' })).toEqual([
      'make test: make test',
    ]);
  });
});
