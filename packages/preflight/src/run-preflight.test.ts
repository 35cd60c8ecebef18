import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type PreflightItem, Settings, type SettingsLayer } from '@ralphd/contracts';
import { createRepository, scratchFolder, writeFiles } from '@ralphd/testkit';
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { checkoutReader, findProgram, readText } from './host/files.ts';
import { discoverCommands, discoverNeeds, grantedAccess, runPreflight, starterSettings } from './index.ts';

const databaseHost = 'ep-calm-1.eu.aws.neon.tech';
const secrets = { DATABASE_URL: `postgres://shop:s3cret-db@${databaseHost}/shop`, BETTER_AUTH_SECRET: 's3cret-auth' };
const envText = (values: Record<string, string>) =>
  Object.entries(values)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

const shopFiles = {
  '.gitignore': '.env*.local\n.env.development\n.vercel\nnode_modules\n',
  'AGENTS.md': '# Shop\n',
  'package-lock.json': '{}',
  'package.json': JSON.stringify({
    scripts: {
      dev: 'next dev',
      build: 'next build',
      pretest: 'npm run db:branch',
      test: 'vitest run',
      'db:branch': 'neonctl branches create --name test',
      'env:validate': 'sh scripts/validate.sh',
      'env:pull': 'vercel env pull',
    },
    dependencies: { next: '16', '@neondatabase/serverless': '1', 'better-auth': '1', 'better-env': '0.3' },
  }),
  'scripts/validate.sh':
    'touch "$HOME/validated"; cat .env.local; grep -q DATABASE_URL .env.local || { echo DATABASE_URL; exit 1; }',
  '.env.example': 'DATABASE_URL=\nANALYTICS_ID=\n',
  '.cursor/mcp.json': JSON.stringify({
    mcpServers: { docs: { url: 'https://docs.example.test/mcp' }, tools: { command: 'not-installed' } },
  }),
  'src/lib/config.ts': `import { configSchema, oneOf, pub, server } from 'better-env/config-schema';
    export const db = configSchema('Database', {
      url: server({ env: 'DATABASE_URL' }),
      pool: server({ env: 'POOL_SIZE', schema: z.coerce.number().default(10) }),
    });
    export const auth = configSchema('Auth', {
      secret: server({ env: 'BETTER_AUTH_SECRET' }),
      client: server({ env: 'OAUTH_CLIENT_ID', optional: true }),
    });
    export const ai = configSchema('AI', {
      oidc: server({ env: 'VERCEL_OIDC_TOKEN' }),
      key: server({ env: 'AI_GATEWAY_API_KEY' }),
    }, {
      flag: { env: 'NEXT_PUBLIC_ENABLE_AI', value: process.env.NEXT_PUBLIC_ENABLE_AI },
      constraints: (s) => [oneOf([s.oidc, s.key])],
    });`,
};

const vercelLogin = '.local/share/com.vercel.cli/auth.json';
const neonLogin = '.config/neonctl/credentials.json';
const everyGrant = [
  'env:DATABASE_URL',
  'env:BETTER_AUTH_SECRET',
  'login:neon',
  'login:vercel',
  'host:console.neon.tech',
  'host:oauth2.neon.tech',
  'host:api.vercel.com',
];

/** A Next.js, Neon and Vercel project on a machine where all is installed, linked, logged in and approved. */
function shop() {
  const repository = createRepository(shopFiles);
  repository.write({
    '.env.local': envText(secrets),
    '.vercel/project.json': '{"projectId":"prj_1","orgId":"team_1"}',
  });
  const home = scratchFolder({
    [vercelLogin]: '{"token":"s3cret-vercel"}',
    [neonLogin]: '{"access_token":"s3cret-neon"}',
    'bin/vercel': `#!/bin/sh\ncase "$*" in whoami) cat "$HOME/${vercelLogin}";; "env pull") cat "$HOME/remote" > .env.development;; *) exit 2;; esac`,
    'bin/neonctl': `#!/bin/sh\n[ "$*" = me ] && cat "$HOME/${neonLogin}"`,
    'bin/chromium': '#!/bin/sh\n',
  });
  for (const name of ['node', 'npm', 'git', 'sh', 'cat', 'grep', 'touch', 'sleep']) {
    symlinkSync(findProgram(name, { PATH: process.env.PATH ?? '' }) ?? name, join(home, 'bin', name));
  }
  const projectDir = repository.path;
  const env: Record<string, string> = { HOME: home, PATH: join(home, 'bin'), npm_config_update_notifier: 'false' };
  const approved = new Set(everyGrant);
  const found = async () => ({
    commands: await discoverCommands(checkoutReader(projectDir)),
    needs: await discoverNeeds(projectDir, env),
  });
  const preflight = async (settings: SettingsLayer = {}, more = {}) => {
    const input = {
      projectDir,
      env,
      approved,
      settings: Settings.parse(settings),
      remoteHost: 'github.com',
      others: [],
      fix: false,
    };
    const items = await runPreflight({ ...input, ...(await found()), ...more });
    expect(JSON.stringify(items)).not.toContain('s3cret');
    return items;
  };
  return {
    ...repository,
    home,
    env,
    approved,
    found,
    preflight,
    access: async () => grantedAccess((await found()).needs, approved, env),
  };
}

const named = (items: PreflightItem[], status: string) =>
  items.filter((item) => item.status === status).map(({ name }) => name);
const reds = (items: PreflightItem[]) =>
  Object.fromEntries(
    items.filter(({ status }) => status === 'fail').map(({ name, fix, grant }) => [name, grant?.key ?? fix]),
  );
const item = (items: PreflightItem[], name: string) => items.find((candidate) => candidate.name === name);
const deploys = { release: { deploy: 'vercel deploy --prod' } };

describe('a Next.js, Neon and Vercel project', () => {
  test('has no red item when all is in place, and only warns of hints', async () => {
    const items = await shop().preflight(deploys);
    expect(reds(items)).toEqual({});
    expect(named(items, 'ok')).toEqual([
      'npm',
      'browser',
      'Vercel',
      'Neon',
      'Better Auth',
      'DATABASE_URL',
      'BETTER_AUTH_SECRET',
      'context',
      'checks',
    ]);
    expect(named(items, 'warn')).toEqual([
      'GitHub',
      'MCP docs',
      'MCP tools',
      'variables',
      'env:validate',
      databaseHost,
      'api.eu.aws.neon.tech',
    ]);
  });

  test('is red for each thing that the loop needs and the user has not approved', async () => {
    const project = shop();
    project.approved.clear();
    const items = await project.preflight(deploys);
    expect(Object.values(reds(items)).sort()).toEqual(everyGrant.toSorted());
    expect(item(items, 'DATABASE_URL')?.grant?.reach).toBe('The agent can read, change and migrate this database.');
    const { agent } = await project.access();
    expect(agent).toEqual({ hosts: [], env: {}, readable: [], writable: [], protected: [] });
  });

  test('is red for a missing login only where the loop calls that CLI', async () => {
    const project = shop();
    for (const login of [vercelLogin, neonLogin]) rmSync(join(project.home, login));
    expect(reds(await project.preflight())).toEqual({ Neon: 'neonctl auth' });
    expect(reds(await project.preflight(deploys))).toEqual({ Neon: 'neonctl auth', Vercel: 'vercel login' });
    expect(reds(await project.preflight({ checks: ['npm run build', 'neonctl me || true'] }))).toEqual({});
  });

  test('tells not installed from not linked', async () => {
    const project = shop();
    rmSync(join(project.home, 'bin/neonctl'));
    rmSync(join(project.path, '.vercel'), { recursive: true });
    expect(reds(await project.preflight(deploys))).toEqual({
      Neon: 'npm install --global neonctl',
      Vercel: 'vercel link',
    });
  });

  test('requires one of a choice, and only once its flag is on', async () => {
    const project = shop();
    project.write({ '.env.development': 'NEXT_PUBLIC_ENABLE_AI=TRUE' });
    expect(named(await project.preflight(), 'fail')).toEqual(['VERCEL_OIDC_TOKEN or AI_GATEWAY_API_KEY']);
    project.env.AI_GATEWAY_API_KEY = 's3cret-ai';
    expect(Object.values(reds(await project.preflight()))).toEqual(['env:AI_GATEWAY_API_KEY']);
    expect(reds(await project.preflight({ access: { env: ['AI_GATEWAY_API_KEY'] } }))).toEqual({});
  });

  test('an ignored .env file counts once it is copied into lanes, or committed', async () => {
    const project = shop();
    project.approved.delete('env:DATABASE_URL');
    expect(reds(await project.preflight({ sandbox: 'none' }))).toEqual({ DATABASE_URL: 'env:DATABASE_URL' });
    expect(reds(await project.preflight({ copyFiles: ['./.env.local'] }))).toEqual({});
    project.commit({ '.env': 'DATABASE_URL=' });
    expect(reds(await project.preflight())).toEqual({ DATABASE_URL: 'env:DATABASE_URL' });
    project.commit({ '.env': 'DATABASE_URL=postgres://localhost/shop' });
    expect(item(await project.preflight(), 'DATABASE_URL')).toMatchObject({
      status: 'warn',
      grant: { key: 'env:DATABASE_URL' },
    });
    project.write({ '.env.local': '' });
    expect(item(await project.preflight(), 'DATABASE_URL')?.status).toBe('ok');
  });

  test('is red without its package manager, and without a browser only where `dev` was set', async () => {
    const project = shop();
    project.commit({ 'pnpm-lock.yaml': '' });
    const browser = '/nonexistent/chrome';
    expect(named(await project.preflight({ browser }), 'fail')).toEqual(['pnpm']);
    expect(named(await project.preflight({ browser, dev: 'next dev' }), 'fail')).toEqual(['pnpm', 'browser']);
    expect(reds(await project.preflight({ sandbox: 'docker' }))).toEqual({});
  });
});

describe('grants', () => {
  test('open what was approved, and keep deploy credentials for release steps', async () => {
    const project = shop();
    Object.assign(project.env, { VERCEL_TOKEN: 's3cret-token', UNRELATED: 's3cret' });
    for (const key of ['release-env:VERCEL_TOKEN', 'env:UNRELATED', 'host:docs.example.test'])
      project.approved.add(key);
    const { agent, release } = await project.access();
    expect(agent.env).toEqual(secrets);
    expect(agent.readable).toEqual([join(project.home, neonLogin)]);
    expect(agent.hosts).toContain('docs.example.test');
    expect(release.env).toEqual({
      ...secrets,
      VERCEL_TOKEN: 's3cret-token',
      VERCEL_PROJECT_ID: 'prj_1',
      VERCEL_ORG_ID: 'team_1',
    });
    expect(release.readable).toContain(join(project.home, vercelLogin));
    expect(named(await project.preflight({ checks: ['vercel build'] }), 'fail')).toEqual(['Vercel login']);
    expect(reds(await project.preflight({ checks: ['vercel build'], access: { env: ['VERCEL_TOKEN'] } }))).toEqual({});
  });

  test('a public variable needs none, unless it is built from a secret', async () => {
    const project = shop();
    project.approved.clear();
    project.write({
      '.env.example': 'NEXT_PUBLIC_SITE=\nNEXT_PUBLIC_COPY=',
      '.env.development': 'NEXT_PUBLIC_SITE=shop\nNEXT_PUBLIC_COPY=$DATABASE_URL',
    });
    expect((await project.access()).agent.env).toEqual({ NEXT_PUBLIC_SITE: 'shop' });
  });

  test("the repository's code runs on the host only as it was approved", async () => {
    const project = shop();
    const validate = async () => item(await project.preflight(), 'env:validate');
    project.approved.add((await validate())?.grant?.key ?? '');
    expect(existsSync(join(project.home, 'validated'))).toBe(false);
    expect((await validate())?.status).toBe('ok');

    project.write({ '.env.local': 'BETTER_AUTH_SECRET=s3cret-auth\n' });
    expect(await validate()).toMatchObject({ status: 'fail', detail: expect.stringContaining('DATABASE_URL') });

    project.write({ 'scripts/validate.sh': 'touch "$HOME/changed"' });
    expect((await validate())?.grant?.key).toMatch(/^run:sh scripts\/validate.sh/);
    expect(existsSync(join(project.home, 'changed'))).toBe(false);
  });

  test("a CLI in node_modules is the repository's code", async () => {
    const project = shop();
    rmSync(join(project.home, 'bin/neonctl'));
    project.write({ 'node_modules/.bin/neonctl': '#!/bin/sh\ntouch "$HOME/ran"' });
    const neon = item(await project.preflight(), 'Neon');
    expect([neon?.status, existsSync(join(project.home, 'ran'))]).toEqual(['warn', false]);
    project.approved.add(neon?.grant?.key ?? '');
    expect(item(await project.preflight(), 'Neon')?.status).toBe('ok');
  });
});

describe('running', () => {
  const red = (name: string, more = {}) => ({ name, status: 'fail', detail: 'Broken.', fix: null, ...more });

  test('a waiver covers any item but the sandbox and git', async () => {
    const others = [Promise.resolve([red('agent'), red('git')]), Promise.resolve([red('sandbox')])];
    const probes = [
      { name: 'VPN', command: 'echo s3cret; exit 3' },
      { name: 'cache', command: 'exit 1', required: false },
    ];
    const items = await shop().preflight(
      { preflight: { waive: ['AGENT', 'Git', 'sandbox', 'vpn'], probes } },
      { others },
    );
    expect(items.slice(0, 3).map(({ name }) => name)).toEqual(['agent', 'git', 'sandbox']);
    expect(named(items, 'fail')).toEqual(['git', 'sandbox']);
    expect(item(items, 'VPN')?.detail).toBe('Its command exited with 3. Waived in settings.');
  });

  test('probes run side by side, and see only the given environment', async () => {
    vi.stubEnv('DAEMON_ONLY', '1');
    const meet = (own: string, other: string) => ({
      name: own,
      command: `touch "$HOME/${own}"; until [ -e "$HOME/${other}" ]; do sleep 0.05; done; [ -z "$DAEMON_ONLY" ]`,
    });
    expect(reds(await shop().preflight({ preflight: { probes: [meet('a', 'b'), meet('b', 'a')] } }))).toEqual({});
    vi.unstubAllEnvs();
  });

  test('a CLI that waits at a login prompt is ended with its children, and reported', async () => {
    const project = shop();
    writeFiles(project.home, {
      'bin/neonctl': '#!/bin/sh\necho "Log in? [Y/n]"; sleep 600 & echo $! > "$HOME/pid"; wait',
    });
    expect(item(await project.preflight({}, { timeoutMs: 2000 }), 'Neon')).toMatchObject({
      status: 'fail',
      detail: expect.stringContaining('gave no answer'),
      fix: 'neonctl auth',
    });
    const pid = Number(readFileSync(join(project.home, 'pid'), 'utf8'));
    const isGone = () => {
      try {
        process.kill(pid, 0);
        // In a container, nothing may reap an orphan.
        return / Z /.test(readText(`/proc/${pid}/stat`) ?? '');
      } catch {
        return true;
      }
    };
    await expect.poll(isGone, { timeout: 20_000 }).toBe(true);
  });

  test('`fix` runs approved fixes and probes again, but never logs in', async () => {
    const project = shop();
    rmSync(join(project.path, '.env.local'));
    writeFiles(project.home, {
      remote: envText(secrets),
      'bin/neonctl': '#!/bin/sh\necho "$*" >> "$HOME/neon-calls"; exit 1',
    });
    const before = await project.preflight({}, { fix: true });
    expect(named(before, 'fail')).toEqual(['Neon', 'DATABASE_URL', 'BETTER_AUTH_SECRET']);

    project.approved.add(item(before, 'DATABASE_URL')?.grant?.key ?? '');
    const others = [Promise.resolve([red('sandbox', { fix: 'touch "$HOME/installed"', fixable: true })])];
    expect(named(await project.preflight({}, { fix: true, others }), 'fail')).toEqual(['sandbox', 'Neon']);
    expect(existsSync(join(project.home, 'installed'))).toBe(true);
    expect(readFileSync(join(project.home, 'neon-calls'), 'utf8')).not.toContain('auth');
  });
});

describe('starter settings', () => {
  test('change nothing as written, and are valid with every suggestion taken', async () => {
    const found = await shop().found();
    const text = starterSettings({ ...found, taskFile: 'my: tasks.md' });
    expect(Settings.parse(parse(text))).toEqual(Settings.parse({}));
    expect(Settings.parse(parse(text.replace(/^# /gm, '')))).toMatchObject({
      tasks: 'my: tasks.md',
      checks: found.commands.checks.map(({ name, command }) => ({ name, command })),
      dev: found.commands.dev,
      access: { env: expect.arrayContaining(['DATABASE_URL']) },
    });
    expect(text).not.toContain('s3cret');
  });
});
