import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleEntry } from '@ralphd/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createLaunchers } from './launchers.ts';
import { createBench, inNewSession, pidsOf, read, uniqueSleep, until } from './testing/bench.ts';
import { installStandIn } from './testing/stand-in.ts';

const isLinux = process.platform === 'linux';
const hasEngine =
  isLinux && process.getuid() !== 0 && spawnSync('docker', ['image', 'inspect', 'ralphd-agent']).status === 0;

async function open(name, { standIn = false, files = {} } = {}) {
  const bench = await createBench(files);
  const launchers = createLaunchers(bench.options);
  onTestFinished(() => launchers.close());
  return { bench, launchers, launcher: standIn ? (await installStandIn(bench, name)).launcher : launchers.get(name) };
}

for (const { title, name, standIn, runs } of [
  { title: 'none', name: 'none', runs: true },
  { title: 'native', name: 'native', runs: true },
  { title: 'docker, against a stand-in', name: 'docker', standIn: true, runs: isLinux },
  { title: 'sbx, against a stand-in', name: 'sbx', standIn: true, runs: isLinux },
  { title: 'docker, on a real engine with the default image', name: 'docker', runs: hasEngine },
]) {
  describe.runIf(runs)(title, () => {
    test('appends output to the files, reads a large prompt to its end, and gives the exit code', async () => {
      const { bench, launcher } = await open(name, {
        standIn,
        files: { prompt: 'p'.repeat(1 << 20), log: 'before\n' },
      });
      const outcome = await bench.run(launcher, 'wc -c | tr -d " "; pwd; echo trouble >&2; exit 3', {
        stdinFile: join(bench.root, 'prompt'),
        stdoutFile: join(bench.root, 'log'),
      });
      expect(outcome).toMatchObject({
        code: 3,
        outOfMemory: false,
        stdout: `before\n1048576\n${bench.box.lane}\n`,
        stderr: 'trouble\n',
      });
    });

    // A real engine gives a container pipes; the stand-ins don't.
    test.skipIf(standIn)('a script that opens /dev/stdout or /dev/stderr again loses nothing', async () => {
      const { bench, launcher } = await open(name);
      const script = 'echo 1; echo 2 >&2; echo 3 >/dev/stdout; echo 4 >/dev/stderr; echo 5; exit 3';
      const log = join(bench.root, 'log');
      expect(await bench.run(launcher, script)).toMatchObject({ code: 3, stdout: '1\n3\n5\n', stderr: '2\n4\n' });
      if (name === 'docker') return;
      expect((await bench.run(launcher, script, { stdoutFile: log, stderrFile: log })).stdout).toBe('1\n2\n3\n4\n5\n');
    });

    test.skipIf(name === 'docker' || standIn)(
      'a Node program that exits right after a burst loses nothing',
      async () => {
        const { bench, launcher } = await open(name);
        const argv = ['node', '-e', 'console.log("x".repeat(5e6)); process.exit(0)'];
        expect((await bench.run(launcher, '', { argv })).stdout.length).toBe(5e6 + 1);
      },
    );

    test.skipIf(standIn)('a Node program behind a symlink runs from its real place', async () => {
      const { bench, launcher } = await open(name);
      const script = 'echo "console.log(__filename)" >real.js; ln -s real.js link; node link';
      expect((await bench.run(launcher, script)).stdout).toBe(`${bench.box.lane}/real.js\n`);
    });

    test.skipIf(name === 'docker' || standIn)("a vendor's CLI writes to a plain file", async () => {
      const { bench, launcher } = await open(name);
      const argv = ['node', '-p', 'fs.fstatSync(1).isFile()'];
      expect((await bench.run(launcher, '', { argv, policy: { agent: 'gemini' } })).stdout).toBe('true\n');
    });

    test.skipIf(name === 'docker' && standIn)('has a temp folder of its own, however long its path', async () => {
      const { bench, launcher } = await open(name, { standIn });
      const box = { ...bench.box, temp: join(bench.data, 'long'.repeat(20)) };
      const script = 'ls -A "$TMPDIR" && : >"$TMPDIR/file"';
      expect(await bench.run(launcher, script, { box })).toMatchObject({ code: 0, stdout: '' });
    });

    test('passes arguments and variables as text, no unrelated variable, and an empty stdin', async () => {
      const { bench, launcher } = await open(name, { standIn });
      const text = `it's "$HOME" \`id\`\n; *`;
      const { stdout } = await bench.run(launcher, '', {
        argv: ['sh', '-c', 'cat; printf "%s|%s|%s|%s|%s" "$0" "$GIVEN" "$LANG" "$UNRELATED" "$PIP_INDEX_URL"', text],
        userEnv: { ...bench.userEnv, LANG: 'C', UNRELATED: 'secret', PIP_INDEX_URL: 'https://me:secret@example.com' },
        access: { env: { GIVEN: text } },
      });
      expect(stdout).toBe(`${text}|${text}|C||`);
    });

    test('a missing program is exit 127 with a line on stderr', async () => {
      const { bench, launcher } = await open(name, { standIn });
      const outcome = await bench.run(launcher, '', { argv: ['no-such-agent'] });
      expect(outcome).toMatchObject({ code: 127, stderr: expect.stringMatching(/no-such-agent.*not found/) });
    });

    test('children that hold stdout, left the session or cleared their environment end with the process', async () => {
      const { bench, launcher } = await open(name, { standIn });
      const sleep = uniqueSleep();
      const script = `${sleep.command} & ${inNewSession} ${sleep.command} & env -i /bin/${sleep.command} & until [ -e go ]; do sleep 0.02; done`;
      const { exited } = await launcher.launch(bench.request(script));
      const count = () => pidsOf(new RegExp(`^(/bin/)?${sleep.command}$`)).length;
      await until(() => count() === 3);
      writeFileSync(join(bench.box.lane, 'go'), '');
      expect((await exited).code).toBe(0);
      expect(count()).toBe(0);
    });

    test('end gives a process its TERM first, then kills what ignores it', async () => {
      const { bench, launcher } = await open(name, { standIn });
      const sleep = uniqueSleep();
      const request = bench.request(
        `trap 'echo saved' TERM; (trap '' TERM; exec ${inNewSession} ${sleep.command}) & while :; do wait; done`,
      );
      const { end, exited } = await launcher.launch(request);
      await until(() => sleep.count() === 1);
      end();
      expect((await exited).code).toBe(null);
      expect(read(request.stdoutFile)).toBe('saved\n');
      expect(sleep.count()).toBe(0);
    });
  });
}

describe.each(['none', 'native'])('%s', (name) => {
  test('after the daemon is killed, the next one ends its leftovers and nobody else’s', async () => {
    const [{ bench, launchers }, other] = [await open(name), await open(name)];
    const [left, mine, foreign] = [uniqueSleep(), uniqueSleep(), uniqueSleep()];
    const request = bench.request(
      `trap '' TERM; ${inNewSession} ${left.command} & exec env -i PATH=/bin ${left.command}`,
    );
    const script = await bundleEntry(fileURLToPath(new URL('testing/doomed-daemon.ts', import.meta.url)));
    const daemon = spawn(process.execPath, [script, JSON.stringify({ options: bench.options, name, request })]);
    await until(() => left.count() === 2);
    const helpers = () => pidsOf(new RegExp(`^\\S+ ${bench.options.hostScript}$`));
    const itsHelpers = helpers();
    await other.launcher.launch(other.bench.request(foreign.command));
    await launchers.get(name).launch(bench.request(mine.command));
    await until(() => foreign.count() + mine.count() === 2);
    daemon.kill('SIGKILL');
    await once(daemon, 'exit');

    await launchers.endLeftovers();

    expect([left.count(), mine.count(), foreign.count()]).toEqual([0, 1, 1]);
    expect(itsHelpers).toHaveLength(name === 'native' ? 1 : 0);
    await until(() => !helpers().some((pid) => itsHelpers.includes(pid)));
  });

  test('close ends what runs and the helper', async () => {
    const { bench, launchers, launcher } = await open(name);
    const sleep = uniqueSleep();
    await launcher.launch(bench.request(sleep.command));
    await until(() => sleep.count() === 1);
    await launchers.close();
    expect(sleep.count()).toBe(0);
    expect(pidsOf(new RegExp(bench.options.hostScript))).toEqual([]);
  });

  test('a login keeps what it writes, and its command line holds no secret', async () => {
    const { bench, launcher } = await open(name);
    const state = join(bench.home, '.agent');
    const [program, ...args] = await launcher.interactive(
      bench.request('mkdir -p "$STATE" && echo "in $UNRELATED" >"$STATE/login.json"', {
        access: { writable: [join(state, 'login.json')], env: { STATE: state, AGENT_API_KEY: 'hunter2' } },
      }),
    );
    spawnSync(program, args, { env: { UNRELATED: 'secret' } });
    expect(read(join(state, 'login.json'))).toBe('in \n');
    expect(args.join(' ')).not.toContain('hunter2');
  });
});

test('a child that leaves the session just as its parent exits is still ended', async () => {
  const { bench, launcher } = await open('none');
  const sleep = uniqueSleep();
  for (let round = 0; round < 30; round++)
    await bench.run(launcher, `${isLinux ? 'setsid' : inNewSession} ${sleep.command} &`);
  expect(sleep.count()).toBe(0);
});

test('a record whose pid now belongs to another process ends nothing', async () => {
  const { bench, launcher } = await open('none');
  const [recorded, stranger] = [uniqueSleep(), uniqueSleep()];
  await launcher.launch(bench.request(recorded.command));
  const child = spawn('sh', ['-c', `exec ${stranger.command}`], { detached: true });
  onTestFinished(() => void child.kill());
  await until(() => stranger.count() === 1);
  const records = join(bench.options.stateDir, 'processes');
  const [name] = readdirSync(records);
  renameSync(join(records, name), join(records, name.replace(/_\d+_\d+_/, `_${child.pid}_1_`)));

  await createLaunchers(bench.options).endLeftovers();

  expect([recorded.count(), stranger.count()]).toEqual([0, 1]);
});

test('with no sandbox the probe warns that a lane is not a boundary', async () => {
  const { bench, launcher } = await open('none');
  expect(await launcher.probe(bench.userEnv, { memoryMax: '8G' })).toMatchObject({
    status: 'warn',
    detail: expect.stringContaining('a lane is not a boundary'),
  });
});
