import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createRepository, scratchFolder } from '@ralphd/testkit';
import { execa } from 'execa';
import { quote } from 'shlex';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';

const root = fileURLToPath(new URL('../../../', import.meta.url));
const installation = scratchFolder();
const cli = join(installation, 'dist/cli.js');
const done = 'echo "<promise>COMPLETE</promise>"';

beforeAll(async () => {
  for (const name of ['node_modules', 'drizzle', 'prompts', 'assets', 'package.json']) {
    symlinkSync(join(root, name), join(installation, name));
  }
  await execa(process.execPath, [
    join(root, 'scripts/build.mjs'),
    '--no-dashboard',
    '--out',
    join(installation, 'dist'),
  ]);
});

async function listen() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: String((server.address() as AddressInfo).port) };
}

/** A user with a data folder and a port of their own. */
async function newUser() {
  const { server, port } = await listen();
  server.close();
  const home = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: home, TERM: 'xterm', RALPHD_HOME: join(home, 'data'), RALPHD_PORT: port };
  const options = { env, extendEnv: false, reject: false };
  const inFolder = (cwd: string) => {
    const ralphd = (...args: string[]) => execa(process.execPath, [cli, ...args], { ...options, cwd, stdin: 'ignore' });
    return {
      ralphd,
      json: async (...args: string[]) => JSON.parse((await ralphd(...args, '--json')).stdout),
      onTerminal: (...args: string[]) => {
        const line = `stty cols 120 rows 40; exec ${[process.execPath, cli, ...args].map(quote).join(' ')}`;
        return execa('python3', ['-c', onPseudoTerminal, line], { ...options, cwd });
      },
    };
  };
  return { env, inFolder, ...inFolder(home) };
}

const onPseudoTerminal =
  'import os,pty,sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(["/bin/sh","-c",sys.argv[1]])))';

function agent(script: string) {
  return ['--sandbox', 'none', '--agent-command', `cat >/dev/null; ${script}`];
}

/** Returns a wait for some text in a running command's output. */
function watch(child) {
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  return (text: string) => vi.waitFor(() => expect(output).toContain(text), 60_000);
}

/** An agent that begins, and then waits until the test lets it finish. */
function gatedAgent() {
  const folder = scratchFolder();
  return {
    flags: agent(
      `echo working; touch ${folder}/begun; until [ -e ${folder}/go ]; do sleep 0.05; done; echo x > x.txt; ${done}`,
    ),
    begun: () => vi.waitFor(() => statSync(join(folder, 'begun')), 60_000),
    finish: () => writeFileSync(join(folder, 'go'), ''),
  };
}

describe('the daemon', () => {
  async function lonelyUser() {
    const user = await newUser();
    onTestFinished(async () => void (await user.ralphd('stop')));
    return user;
  }

  test('racing starts share one daemon, and a crash leaves nothing in the way', async () => {
    const { env, ralphd, json } = await lonelyUser();
    expect(await json('status')).toEqual({ daemon: null, loops: [] });
    const [first, second] = await Promise.all([json('start'), json('start')]);
    expect(second).toEqual(first);
    expect(first.signInUrl).toBe(`${first.url}/#token=${readFileSync(join(env.RALPHD_HOME, 'token'), 'utf8').trim()}`);
    expect(statSync(env.RALPHD_HOME).mode & 0o777).toBe(0o700);

    process.kill(first.pid, 'SIGKILL');
    expect((await json('status')).daemon).toBeNull();
    expect(await json('loop', 'list')).toEqual([]);
    expect((await ralphd('stop')).exitCode).toBe(0);
    expect((await json('status')).daemon).toBeNull();
  });

  test('a port in use is one message and exit code 1', async () => {
    const { env, ralphd } = await lonelyUser();
    const { server, port } = await listen();
    onTestFinished(() => void server.close());
    env.RALPHD_PORT = port;
    const { exitCode, stderr } = await ralphd('start');
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining('RALPHD_PORT') });
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('in the foreground it ends on a signal', async () => {
    const { ralphd, json } = await lonelyUser();
    const foreground = ralphd('start', '--foreground');
    await watch(foreground)('#token=');
    foreground.kill('SIGTERM');
    expect((await foreground).exitCode).toBe(0);
    expect((await json('status')).daemon).toBeNull();
  });

  test('a SQLite module that was never built gets the install hint', async () => {
    const { env, ralphd } = await lonelyUser();
    const folder = join(env.HOME, 'preload');
    mkdirSync(folder);
    writeFileSync(
      join(folder, 'no-bindings.cjs'),
      'process.dlopen = () => { throw new Error("Could not locate the bindings file."); };',
    );
    Object.assign(env, { NODE_OPTIONS: `-r ${join(folder, 'no-bindings.cjs')}` });
    expect(await ralphd('start')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('--allow-scripts=better-sqlite3'),
    });
  });
});

describe('loops', () => {
  let user: Awaited<ReturnType<typeof newUser>>;
  const project = (files?: Record<string, string>) => user.inFolder(createRepository(files).path);
  const asksOnce = () => {
    const asked = join(scratchFolder(), 'asked');
    return agent(
      `if [ -e ${asked} ]; then echo x > x.txt; ${done}; else touch ${asked}; echo "<promise>DECIDE:Which colour?</promise>"; fi`,
    );
  };

  beforeAll(async () => {
    user = await newUser();
  });
  afterAll(() => user.ralphd('stop'));

  test("a run shows its limits and what landed, and none of the agent's control sequences", async () => {
    const { ralphd } = project();
    const script = `echo x > x.txt; printf 'Wiped\\033[2J\\n'; ${done}`;
    const run = await ralphd('run', 'Write x', '-n', '4', '--check', 'true', ...agent(script));
    expect(run.exitCode).toBe(0);
    expect(run.stdout).toMatch(/Limits +4 iterations[\s\S]*Landed\n +✓ verified +\w+ +Wiped[\s\S]*ralphd loop merge/);
    const logs = await ralphd('logs');
    expect(logs.stdout).toContain('Wiped');
    expect(run.stdout + logs.stdout).not.toContain('\x1b');
    expect((await ralphd('logs', '--raw')).stdout).toBe('Wiped\x1b[2J\n<promise>COMPLETE</promise>');
  });

  test('a failed task is exit code 1, with its reason and the way on', async () => {
    const { ralphd, json } = project({ 'TODO.md': '- [ ] Add the toggle\n' });
    const run = await ralphd('run', '--tasks', 'TODO.md', '--attempts', '1', ...agent('exit 3'));
    expect(run.exitCode).toBe(1);
    expect(run.stdout).toMatch(/Not landed\n +✗ failed .*Add the toggle[\s\S]*ralphd task retry/);
    expect(await json('task', 'list')).toMatchObject([{ title: 'Add the toggle', status: 'failed' }]);
  });

  test('with nothing to work from, run asks and starts nothing', async () => {
    const { ralphd, json } = project();
    expect(await ralphd('run', ...agent(done))).toMatchObject({
      exitCode: 64,
      stdout: '',
      stderr: expect.stringContaining('What outcome'),
    });
    expect(await json('loop', 'list')).toEqual([]);
  });

  test('a folder that is not a repository is exit code 64', async () => {
    expect(await user.ralphd('run', 'Write x', '--json', ...agent(done).slice(0, 4))).toMatchObject({
      exitCode: 64,
      stdout: '',
    });
  });

  test('a red preflight prints the checklist and exits 4', async () => {
    const { ralphd } = project({ 'ralphd.yaml': 'agents: { codex: { command: no-such-agent } }\n' });
    const run = await ralphd('run', 'Write x', '-a', 'codex', '--sandbox', 'none');
    expect(run).toMatchObject({
      exitCode: 4,
      stderr: expect.stringMatching(/Preflight check[\s\S]*✗ fail[\s\S]*blocker/),
    });
  });

  test('a plan is shown, and work begins only once it is approved', async () => {
    const spec = {
      id: 'TASK-1',
      title: 'Write x',
      description: 'Write it.',
      acceptanceCriteria: ['x.txt exists'],
      steps: ['Write'],
    };
    const plan = scratchFolder({
      '.agent/prd/PRD.md': '# The x file',
      '.agent/prd/SUMMARY.md': 'One file.',
      '.agent/tasks.json': JSON.stringify([
        { id: 'TASK-1', title: 'Write x', specFilePath: '.agent/tasks/TASK-1.json', passes: false },
      ]),
      '.agent/tasks/TASK-1.json': JSON.stringify(spec),
    });
    const { ralphd, json } = project({ 'wishes.md': '\ufeffAn x file\r\n' });
    const script = `if [ $RALPHD_ROLE = planner ]; then cp -R ${plan}/.agent .; else echo x > x.txt; fi; ${done}`;
    const planned = await ralphd('plan', '--file', 'wishes.md', '--no-wait', ...agent(script));
    expect(planned).toMatchObject({
      exitCode: 3,
      stdout: expect.stringMatching(/TASK-1 +Write x[\s\S]*ralphd plan show/),
    });
    expect((await ralphd('plan', 'show')).stdout).toMatch(/# The x file[\s\S]*Criterion: x.txt exists/);
    await ralphd('plan', 'approve');
    expect(await json('loop', 'attach')).toMatchObject({ state: 'complete', tasks: { done: 1 } });
  });

  test('--no-wait exits 3 on a judgment, and attach sees an end that came before it', async () => {
    const { ralphd, json } = project();
    const run = await ralphd('run', 'Write x', '--no-wait', '--json', ...asksOnce());
    expect([run.exitCode, JSON.parse(run.stdout).state]).toEqual([3, 'waiting']);
    const [{ id, question }] = await json('judgment', 'list');
    expect(question).toBe('Which colour?');
    const attached = ralphd('loop', 'attach', '--json');
    expect(String(await once(attached.stderr, 'data'))).toContain('Which colour?');
    await ralphd('judgment', 'answer', String(id), 'Blue');
    expect(JSON.parse((await attached).stdout).state).toBe('complete');
    expect((await ralphd('judgment', 'answer', String(id), 'Red')).exitCode).toBe(64);
    expect((await ralphd('logs', '--follow')).stdout).toContain('COMPLETE');
    expect(await json('loop', 'attach')).toMatchObject({ state: 'complete', exitCode: 0 });
  });

  test('on a terminal the outcome is asked for, and a judgment is answered in place', async () => {
    const { onTerminal, json } = project();
    const run = onTerminal('run', ...asksOnce());
    const shows = watch(run);
    await shows('What outcome');
    run.stdin.write('Write x\r');
    await shows('then Enter');
    run.stdin.write('Blue\r');
    expect((await run).exitCode).toBe(0);
    expect(await json('judgment', 'list', '--all')).toMatchObject([{ answer: 'Blue' }]);
  });

  test('one Ctrl-C stops after this iteration, and a second stops now', async () => {
    const { ralphd, json } = project();
    const { flags, begun } = gatedAgent();
    const run = ralphd('run', 'Write x', ...flags);
    const shows = watch(run);
    await Promise.all([begun(), shows('Dashboard')]);
    run.kill('SIGINT');
    await vi.waitFor(async () => expect((await json('loop', 'show')).state).toBe('stopping'), 60_000);
    run.kill('SIGINT');
    expect((await run).exitCode).toBe(130);
    expect((await json('loop', 'show')).state).toBe('stopped');
  });

  test('a loop outlives its terminal, and its view outlives a restart on another port', async () => {
    const { ralphd } = project();
    const { flags, begun, finish } = gatedAgent();
    const run = ralphd('run', 'Write x', ...flags);
    await begun();
    run.kill('SIGHUP');
    await run;

    const attached = ralphd('loop', 'attach');
    const shows = watch(attached);
    await shows('Dashboard');
    await ralphd('stop');
    await shows('Lost the daemon');
    user.env.RALPHD_PORT = (await newUser()).env.RALPHD_PORT;
    finish();
    await ralphd('start');
    expect(await attached).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('✓ complete') });
  });

  test('proposals are reviewed with one key each', async () => {
    const { ralphd, onTerminal, json } = project();
    await ralphd('proposal', 'add', '--title', 'Cache the index', '--category', 'performance');
    await ralphd('proposal', 'add', 'Rename everything');
    const review = onTerminal('proposal', 'review');
    const shows = watch(review);
    await shows('1 of 2');
    review.stdin.write('a');
    await shows('2 of 2');
    review.stdin.write('r');
    await review;
    expect(await json('proposal', 'list')).toMatchObject([
      { title: 'Rename everything', status: 'rejected' },
      { title: 'Cache the index', category: 'performance', status: 'approved' },
    ]);
  });
});
