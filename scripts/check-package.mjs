// Installs ralphd as users do, from `npm pack` and from the last commit's git URL, and runs each one's demo to its end.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { root } from './sources.mjs';

const minutes = 60_000;
const scratch = mkdtempSync(join(tmpdir(), 'ralphd-package-'));

async function run(program, args, options) {
  const running = promisify(execFile)(program, args, { timeout: 10 * minutes, maxBuffer: 2 ** 26, ...options });
  running.child.stdin.end();
  return (await running).stdout.trim();
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await promisify(server.close).call(server);
  return port;
}

async function completeDemo(ralphd) {
  const demo = ralphd('demo');
  const ended = demo.then(() => true);
  let answers = 0;
  while (!(await Promise.race([ended, pause(300, false)]))) {
    for (const { id } of JSON.parse(await ralphd('judgment', 'list', '--json'))) {
      await ralphd('judgment', 'answer', String(id), '1');
      answers += 1;
    }
  }
  assert(answers > 0, `The demo asked no question:\n${await demo}`);
}

/** Offers the checkout's SQLite module to its install script as a prebuilt one, which saves compiling it each time. */
async function offerPrebuiltSqlite() {
  const folder = join(root, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await run('tar', ['-czf', join(scratch, name), 'build/Release/better_sqlite3.node'], { cwd: folder });
  process.env.npm_config_better_sqlite3_local_prebuilds = scratch;
}

async function check(name, source) {
  const prefix = join(scratch, name);
  const home = join(scratch, `${name}-home`);
  mkdirSync(home);
  const install = ['install', '--global', '--prefix', prefix, '--prefer-offline', '--no-audit', '--no-fund'];
  await run('npm', [...install, await source], { cwd: home });

  const port = await freePort();
  const env = { PATH: process.env.PATH, HOME: home, RALPHD_HOME: join(home, 'data'), RALPHD_PORT: String(port) };
  const ralphd = (...args) => run(join(prefix, 'bin/ralphd'), args, { cwd: home, env, timeout: 3 * minutes });
  try {
    await ralphd('start');
    const page = await fetch(`http://127.0.0.1:${port}/`);
    assert.match(await page.text(), /_next\/static/, 'The installed daemon serves no dashboard.');
    await completeDemo(ralphd);
  } finally {
    await ralphd('stop');
  }
  console.log(`Installed from ${name}: the dashboard is served and the demo completes.`);
}

async function pack() {
  const output = await run('npm', ['pack', '--pack-destination', scratch], { cwd: root });
  return join(scratch, output.split('\n').at(-1));
}

await offerPrebuiltSqlite();
const results = await Promise.allSettled([check('tarball', pack()), check('git', `git+${pathToFileURL(root).href}`)]);
rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
for (const { status, reason } of results) {
  if (status === 'fulfilled') continue;
  console.error(reason.message, reason.stdout ?? '');
  process.exitCode = 1;
}
