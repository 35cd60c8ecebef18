import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '@ralphd/testkit';
import { describe, expect, test } from 'vitest';
import { createLaunchers, createServices } from '../launchers.ts';
import { createBench, read, serve, until } from '../testing/bench.ts';
import { installStandIn } from '../testing/stand-in.ts';
import { createDocker } from './docker.ts';

const isLinux = process.platform === 'linux';

async function open(client, files = {}) {
  const bench = await createBench(files);
  const engine = await installStandIn(bench, client);
  return {
    ...bench,
    engine,
    run: (script, changes?) => bench.run(engine.launcher, script, changes),
    probe: (policy = {}) => engine.launcher.probe(bench.userEnv, { memoryMax: '8G', ...policy }),
    created: () =>
      engine
        .calls()
        .filter(([name]) => name === 'create')
        .map((call) => call.join(' ')),
  };
}

describe.runIf(isLinux)('docker, against a stand-in', () => {
  test('the container is named, labelled, unprivileged and capped, shows no secret, and is removed', async () => {
    const { run, engine, created } = await open('docker');
    expect((await run('echo $API_KEY', { access: { env: { API_KEY: 'hunter2' } } })).stdout).toBe('hunter2\n');
    expect(created()[0]).toMatch(/--name ralphd-\w+-lane-1\.1 --label ralphd\.owner=/);
    expect(created()[0]).toContain('--user 1000:1000 --cap-drop ALL --security-opt no-new-privileges');
    expect(created()[0]).toContain(`--memory ${8 * 2 ** 30}`);
    expect(engine.calls().join()).not.toContain('hunter2');
    expect(engine.containers()).toEqual([]);
  });

  test('only what the policy names is mounted, and protected paths hold', async () => {
    const { run, home } = await open('docker', {
      'home/.ssh/id': 'secret',
      'home/a,"b"/file': 'shown',
      'home/.agent/settings.json': 'mine',
    });
    const settings = join(home, '.agent/settings.json');
    const { stdout } = await run(
      'cat ~/.ssh/id ~/a*/file; echo x >~/.agent/settings.json; echo new >~/.agent/session',
      {
        access: { readable: [join(home, 'a,"b"')], writable: [join(home, '.agent')], protected: [settings] },
      },
    );
    expect([stdout, read(settings), read(join(home, '.agent/session'))]).toEqual(['shown', 'mine', 'new\n']);
  });

  test('the allow-list holds', async () => {
    const { run } = await open('docker');
    const [allowed, other] = [await serve('allowed'), await serve('other')];
    const outcome = await run(`curl -s ${allowed}; curl -s ${other}; curl -s https://one.invalid`, {
      access: { hosts: [allowed] },
    });
    expect(outcome).toMatchObject({ stdout: 'allowed', refused: ['one.invalid'] });
  });

  test('the probe is red where the proxy cannot be reached, unless the network is open', async () => {
    const { probe, engine } = await open('docker');
    expect((await probe({ image: 'mine' })).status).toBe('ok');
    engine.set('in-virtual-machine');
    expect(await probe()).toMatchObject({ status: 'fail', fix: expect.stringContaining('openNetwork') });
    expect((await probe({ openNetwork: true })).status).toBe('ok');
  });

  test('a missing default image gets the command that builds it', async () => {
    const { probe, engine } = await open('docker');
    engine.set('no-image');
    expect(await probe()).toMatchObject({ status: 'fail', fix: expect.stringContaining('docker build') });
  });

  test('running out of memory is reported', async () => {
    const { run, engine } = await open('docker');
    engine.set('out-of-memory');
    expect(await run('exit 137')).toMatchObject({ code: 137, outOfMemory: true });
  });

  test('a daemon that runs as root is refused', async () => {
    const { options, request } = await open('docker');
    await expect(createDocker(createServices(options), { uid: 0, gid: 0 }).launch(request('true'))).rejects.toThrow(
      'never as root',
    );
  });
});

describe.runIf(isLinux)('sbx, against a stand-in', () => {
  test('a lane keeps its sandbox until the policy changes or it is released', async () => {
    const { run, engine, created, box } = await open('sbx');
    const changes = (hosts) => ({ policy: { agent: 'claude' }, access: { hosts, env: { API_KEY: 'hunter2' } } });
    await run('true', changes(['a.example']));
    await run('true', changes(['a.example']));
    expect(created()).toEqual([expect.stringContaining(`--memory 8192m claude ${box.lane} `)]);
    await run('true', changes(['a.example', 'b.example']));
    expect(engine.calls()).toContainEqual([
      'policy',
      'allow',
      'network',
      '--sandbox',
      engine.containers()[0],
      'a.example,b.example',
    ]);
    expect(engine.calls().join()).not.toContain('hunter2');
    await engine.launcher.release(box.id);
    expect(engine.containers()).toEqual([]);
  });

  test('a host in the log of refusals is reported until it is allowed', async () => {
    const { run } = await open('sbx');
    const { refused } = await run('true');
    expect(refused).toEqual(['a.example']);
    expect((await run('true', { access: { hosts: refused } })).refused).toEqual([]);
  });

  test('a folder that holds a protected path is not mounted', async () => {
    const { run, home } = await open('sbx', { 'home/.agent/settings.json': 'mine' });
    const settings = join(home, '.agent/settings.json');
    await run(`echo x >${settings}`, { access: { writable: [join(home, '.agent')], protected: [settings] } });
    expect(read(settings)).toBe('mine');
  });

  test('a policy that allows every host is red and launches nothing, unless the network is open', async () => {
    const { run, probe, engine } = await open('sbx');
    engine.set('open-policy');
    expect([(await probe()).status, (await probe({ openNetwork: true })).status]).toEqual(['fail', 'ok']);
    await expect(run('true')).rejects.toThrow('allows every host');
  });
});

test.runIf(isLinux).each(['docker', 'sbx'])(
  'the next daemon removes what %s kept for this data folder only',
  async (client) => {
    const bench = await open(client);
    const { exited } = await bench.engine.launcher.launch(bench.request('sleep 300'));
    const foreign = 'ralphd-000000000000-lane-1.1';
    writeFiles(bench.root, { [`engine/containers/${foreign}`]: '{"labels":["ralphd.owner=000000000000"]}' });
    await until(() => readdirSync(join(bench.root, 'engine')).some((name) => name.endsWith('.pid')));

    await createLaunchers(bench.options).endLeftovers();

    expect(bench.engine.containers()).toEqual([foreign]);
    await exited;
  },
);
