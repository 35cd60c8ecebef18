import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createRepository } from '@ralphd/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SandboxHost } from '../host/client.ts';
import { createServices } from '../launchers.ts';
import { findProgram } from '../shell.ts';
import { createBench, pidsOf, read, serve, until } from '../testing/bench.ts';
import { createNative } from './native.ts';

const isLinux = process.platform === 'linux';

async function open(files = {}, idleMs = 30_000) {
  const bench = await createBench(files);
  const services = createServices(bench.options);
  const host = new SandboxHost(bench.options.hostScript, services.stateDir, idleMs);
  onTestFinished(() => host.close());
  const launcher = createNative({ ...services, host });
  const link = (target, path) => {
    mkdirSync(dirname(join(bench.root, path)), { recursive: true });
    symlinkSync(target, join(bench.root, path));
  };
  const helpers = () => pidsOf(new RegExp(bench.options.hostScript));
  return { ...bench, launcher, link, helpers, run: (script, changes?) => bench.run(launcher, script, changes) };
}

describe('files', () => {
  test('the home folder, the token and other lanes are hidden', async () => {
    const { run, data, home } = await open({
      'home/.ssh/id': 'secret',
      'home/.local/share/ralphd/token': 'secret',
      'home/.local/share/ralphd/lanes/2/file': 'secret',
      'home/notes/file': 'shown',
    });
    const script = `cat ~/.ssh/id ${data}/token ../2/file ~/notes/file; echo changed >~/notes/file`;
    expect((await run(script, { access: { readable: [join(home, 'notes')] } })).stdout).toBe('shown');
    expect(read(join(home, 'notes/file'))).toBe('shown');
  });

  test('an agent commits any file in its lane, and can neither read nor write the checkout', async () => {
    const { run, box, data } = await open();
    const project = createRepository({ 'README.md': 'canary' }, isLinux ? 'my [odd] project' : 'my project');
    project.write({ '.env': 'secret' });
    project.git('clone', '--quiet', '--shared', '.', box.lane);
    const objects = join(project.path, '.git/objects');
    const changes = {
      policy: { hidden: [data, project.path] },
      access: { readable: [objects], env: { CHECKOUT: project.path } },
    };

    const commit = await run(
      'mkdir .vscode && touch .mcp.json .bashrc .vscode/a && git add -A && git commit -qm Work && git ls-files',
      changes,
    );
    const reach = await run(
      'cd "$CHECKOUT"; cat .env .git/config; for f in README.md .git/x .git/objects/x; do echo x >"$CHECKOUT/$f" && echo wrote; done',
      changes,
    );

    expect(commit).toMatchObject({ stderr: '', stdout: '.bashrc\n.mcp.json\n.vscode/a\nREADME.md\n' });
    expect(reach.stdout).toBe('');
    expect(read(join(project.path, 'README.md'))).toBe('canary');
  });

  test('protected paths cannot be changed, created or moved aside, and leave no trace', async () => {
    const { run, home, box } = await open({ 'home/.agent/deep/rules.md': 'mine' });
    const state = join(home, '.agent');
    const paths = [
      ...['deep/rules.md', 'settings.json', 'hooks', 'new/config.toml'].map((name) => join(state, name)),
      join(box.lane, 'kept.json'),
    ];
    const { stdout } = await run(
      `git init -q; git status --porcelain; cd ~/.agent; echo ok >session; mkdir -p hooks new
       for f in deep/rules.md settings.json hooks/start new/config.toml; do rm -f $f; echo x >$f && echo wrote $f; done
       mv deep aside && echo moved`,
      { access: { writable: [state], protected: paths } },
    );
    expect(stdout).toBe('');
    expect(readdirSync(state, { recursive: true }).sort()).toEqual(['deep', 'deep/rules.md', 'session']);
    expect(readdirSync(box.lane)).toEqual(['.git']);
  });

  test('a protected path stays protected when another lane’s launch ends', async () => {
    const { run, home, box, launcher, request } = await open();
    const access = { writable: [join(home, '.agent')], protected: [join(home, '.agent/settings.json')] };
    const first = await launcher.launch(request('sleep 300', { access }));
    const second = run('touch ready; until [ -e go ]; do sleep 0.02; done; echo x >~/.agent/settings.json', { access });
    await until(() => existsSync(join(box.lane, 'ready')));
    first.end();
    await first.exited;
    writeFileSync(join(box.lane, 'go'), '');
    expect((await second).code).not.toBe(0);
    expect(existsSync(access.protected[0])).toBe(false);
  });

  test('a protected symlink into the user’s dotfiles cannot be replaced', async () => {
    const { run, home, link } = await open({ 'home/dotfiles/settings.json': '{}', 'home/.agent/sessions/old': '' });
    link('../dotfiles/settings.json', 'home/.agent/settings.json');
    const settings = join(home, '.agent/settings.json');
    await run('cd ~/.agent; rm settings.json; echo x >settings.json; echo new >sessions/new', {
      access: { writable: [dirname(settings)], protected: [settings] },
    });
    expect(readlinkSync(settings)).toBe('../dotfiles/settings.json');
    expect([read(settings), read(join(home, '.agent/sessions/new'))]).toEqual(['{}', 'new\n']);
  });

  test('a symlink that the agent planted at a granted path reveals nothing', async () => {
    const { run, box } = await open({ 'home/.ssh/id': '#!secret' });
    await run('ln -s ~/.ssh shared; mkdir bin; ln -s ~/.ssh/id bin/tool');
    const { stdout } = await run('cat shared/id bin/tool ~/.ssh/id', {
      access: { readable: [join(box.lane, 'shared')], writable: [join(box.lane, 'shared')] },
      userEnv: { HOME: join(box.lane, '../../../../..'), PATH: `${box.lane}/bin:${process.env.PATH}` },
    });
    expect(stdout).toBe('');
  });

  test('toolchains in the home folder work, and the logins beside them stay hidden', async () => {
    const { run, home, root, link } = await open({
      'home/.cargo/bin/tool-a': '#!/bin/sh\ncat ~/.rustup/toolchain',
      'home/.rustup/toolchain': 'a',
      'home/.cargo/credentials.toml': 'secret',
      'home/apps/lib/node_modules/b/cli': '#!/bin/sh\ncat ~/apps/lib/node_modules/dependency/text',
      'home/apps/lib/node_modules/dependency/text': 'b',
      'home/versions/20/bin/tool-c': '#!/bin/sh\ncat "$(dirname "$0")/../lib/text"',
      'home/versions/20/lib/text': 'c',
      'home/.local/share/keyrings/login': 'secret',
      'home/.npmrc': '\uFEFFregistry=https://mirror.example/\r\n//mirror.example/:_authToken=secret\r\n',
      'home/diary': 'secret',
    });
    link('../../apps/lib/node_modules/b/cli', 'home/.local/bin/tool-b');
    link(join(home, 'versions/20'), 'shell/current');
    const PATH = [home, `${home}/.cargo/bin`, `${home}/.local/bin`, `${root}/shell/current/bin`, process.env.PATH].join(
      ':',
    );
    const { stdout } = await run(
      'tool-a; tool-b; tool-c; cd; cat .cargo/credentials.toml .local/share/keyrings/login diary .npmrc $npm_config_userconfig',
      { userEnv: { HOME: home, PATH } },
    );
    expect(stdout).toBe('abcregistry=https://mirror.example/\n');
  });

  test('package caches and temporary files land in the box', async () => {
    const { run, box } = await open();
    const { stdout } = await run('npm config get cache; echo kept >"$TMPDIR/file"');
    expect([stdout.trim(), read(join(box.temp, 'file'))]).toEqual([join(box.cache, 'npm'), 'kept\n']);
  });

  test.runIf(isLinux)('/tmp is private and writable, sockets are gone, and there are no capabilities', async () => {
    const { run, root } = await open();
    const server = createServer((socket) => socket.end('reached')).listen(join(root, 'agent.sock'));
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const file = `/tmp/ralphd-private-${process.pid}`;
    const { stdout } = await run(
      `socat -u UNIX-CONNECT:${root}/agent.sock -; echo mine >${file}; cat ${file}; grep CapEff /proc/self/status`,
    );
    expect(stdout).toBe('mine\nCapEff:\t0000000000000000\n');
    expect(existsSync(file)).toBe(false);
  });
});

describe('network', () => {
  test.runIf(isLinux)('of this machine’s loopback, only the allowed port answers, from the first instant', async () => {
    const { run } = await open();
    const [allowed, other] = [await serve('allowed'), await serve('other')];
    const outcomes = await Promise.all(
      Array.from({ length: 10 }, () =>
        run(`curl -s ${allowed}; curl -s ${other}; curl -sf --noproxy '' ${other}`, { access: { hosts: [allowed] } }),
      ),
    );
    for (const outcome of outcomes) expect(outcome).toMatchObject({ stdout: 'allowed', refused: [other] });
  });

  test('each launch hears only of its own refused hosts, and an allowed one works at the next launch', async () => {
    const { run } = await open();
    const server = await serve('answer');
    const fetchServer = `curl -sf --noproxy '' ${server}`;
    const [first, second] = await Promise.all([
      run('curl -s https://One.invalid; curl -s http://one.invalid:81'),
      run(fetchServer),
    ]);
    expect([first.refused, second.refused]).toEqual([['one.invalid'], [server]]);
    expect(await run(fetchServer, { access: { hosts: second.refused } })).toMatchObject({
      stdout: 'answer',
      refused: [],
    });
  });

  test('an open network reaches this machine, with no helper', async () => {
    const { run, helpers } = await open();
    expect((await run(`curl -s ${await serve('database')}`, { policy: { openNetwork: true } })).stdout).toBe(
      'database',
    );
    expect(helpers()).toEqual([]);
  });

  test.runIf(findProgram('chromium', process.env))(
    'curl, fetch and Chromium reach a server in the same launch',
    async () => {
      const { run, box } = await open();
      writeFileSync(
        join(box.lane, 'dev.mjs'),
        `import { createServer } from 'node:http'; import { exec } from 'node:child_process';
       const url = 'http://localhost:' + process.env.PORT;
       createServer((_, response) => response.setHeader('content-type', 'text/html').end('<p>page</p>')).listen(process.env.PORT, async () => {
         console.log(await (await fetch(url)).text());
         exec('curl -s ' + url + '; chromium --headless ${process.getuid() === 0 ? '--no-sandbox' : ''} --disable-gpu --disable-background-networking --dump-dom ' + url, (_, output) => {
           console.log(output); process.exit();
         });
       });`,
      );
      const { stdout } = await run('node dev.mjs', { access: { env: { PORT: '4317' } } });
      expect(stdout.match(/<p>page<\/p>/g)).toHaveLength(3);
    },
  );

  test('one helper serves many launches, and an idle daemon has none', async () => {
    const { run, launcher, request, helpers } = await open({}, 50);
    const held = await launcher.launch(request('sleep 300'));
    await run('true');
    expect(helpers()).toHaveLength(1);
    held.end();
    await until(() => helpers().length === 0);
    expect((await run('true')).code).toBe(0);
  });

  test('a launch whose helper dies ends, and the next one works', async () => {
    const { run, launcher, request, helpers } = await open();
    const { exited } = await launcher.launch(request('sleep 300'));
    process.kill(helpers()[0], 'SIGKILL');
    expect((await exited).code).toBe(null);
    expect((await run('curl -s https://one.invalid')).refused).toEqual(['one.invalid']);
  });
});

describe('starting', () => {
  test('the probe is green where the sandbox starts', async () => {
    const { launcher, userEnv } = await open();
    expect(await launcher.probe(userEnv, { memoryMax: '8G' })).toMatchObject({ status: 'ok', fix: null });
  });

  test.runIf(isLinux)('a sandbox that cannot start is red, and nothing runs without it', async () => {
    const { launcher, userEnv, run, box } = await open({
      'bin/bwrap': '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1',
    });
    await expect(run('touch ran')).rejects.toMatchObject({
      name: 'UserError',
      message: expect.stringContaining('uid map'),
    });
    expect(readdirSync(box.lane)).toEqual([]);
    expect(await launcher.probe(userEnv, { memoryMax: '8G' })).toMatchObject({
      status: 'fail',
      fix: expect.stringMatching(/sudo|--security-opt/),
    });
  });

  test.runIf(isLinux)('missing packages are named with the install command', async () => {
    const { launcher, root, home } = await open({ 'bin/dnf': '#!/bin/sh' });
    const isRoot = execFileSync('id', ['-u'], { encoding: 'utf8' }) === '0\n';
    expect(await launcher.probe({ HOME: home, PATH: join(root, 'bin') }, { memoryMax: '8G' })).toMatchObject({
      status: 'fail',
      fix: `${isRoot ? '' : 'sudo '}dnf install -y bubblewrap socat`,
      fixable: isRoot,
    });
  });
});
