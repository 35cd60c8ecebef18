import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { prd, Ralphd } from '@ralphd/e2e';
import { createRepository, scratchFolder, writeFiles } from '@ralphd/testkit';
import { execa } from 'execa';
import { flushDisk, insist, timed } from './measure.ts';
import type { StandIn } from './stand-in.ts';

export interface Job {
  tasks: { id: string; dependsOn: string[] }[];
  agent: StandIn;
  parallel: number;
  /** Only ralphd runs it. */
  check: string;
}

/** Does a job from its command line, and gives the time from launch to exit. */
export type Runner = (job: Job) => Promise<number>;

export async function withDaemon<Result>(use: (ralphd: Ralphd) => Promise<Result>): Promise<Result> {
  const ralphd = await new Ralphd().start();
  try {
    return await use(ralphd);
  } finally {
    await ralphd.stop();
  }
}

export function withAgent(ralphd: Ralphd, agent: StandIn): Record<string, string> {
  return { ...ralphd.env, PATH: `${agent.bin}:${ralphd.env.PATH}` };
}

const titled = ({ tasks }: Job): string =>
  prd(tasks.map((task) => ({ ...task, title: task.id, description: `Do ${task.id}` })));

export function ralphdRunner(ralphd: Ralphd, sandbox: 'none' | 'native'): Runner {
  return async (job) => {
    const { path } = createRepository({ 'prd.json': titled(job) });
    writeFiles(ralphd.home, {
      'config.yaml': JSON.stringify({ access: { write: [job.agent.folder] }, notify: { desktop: false } }),
    });
    const args = [
      'run',
      '-a',
      'claude',
      '--sandbox',
      sandbox,
      '--parallel',
      String(job.parallel),
      '--check',
      job.check,
      '--no-wait',
    ];
    await flushDisk();
    return timed(async () => {
      const { exitCode, all } = await ralphd.cli(path, args, withAgent(ralphd, job.agent));
      insist(exitCode === 0, `ralphd exited with ${exitCode}: ${all}`);
    });
  };
}

const peerPackages = ['ralph-tui@0.11.0', 'ralphy-cli@4.7.2', 'bun@1.5.0'];
const peersFolder = join(tmpdir(), 'ralphd-bench-peers');
const modules = join(peersFolder, 'node_modules');

/** By name, each with its best settings; and ralph-tui with its defaults too. */
export async function peerRunners(): Promise<Record<string, Runner>> {
  if (!existsSync(join(modules, '.package-lock.json'))) {
    mkdirSync(peersFolder, { recursive: true });
    await execa('npm', ['install', '--ignore-scripts', '--no-audit', '--prefix', peersFolder, ...peerPackages]);
  }
  return { 'ralph-tui': ralphTui([]), 'ralph-tui --delay 0': ralphTui(['--delay', '0']), ralphy };
}

async function runPeer(
  job: Job,
  files: Record<string, string>,
  argv: [string, ...string[]],
  more: Record<string, string> = {},
): Promise<number> {
  const { path } = createRepository(files);
  const env = { HOME: scratchFolder(), PATH: `${job.agent.bin}:/usr/local/bin:/usr/bin:/bin`, ...more };
  const [command, ...args] = argv;
  await flushDisk();
  return timed(async () => {
    const { stderr } = await execa(command, args, {
      cwd: path,
      env,
      extendEnv: false,
      stdin: 'ignore',
      stdout: 'ignore',
      reject: false,
      timeout: 300_000,
    });
    const done = new Set(job.agent.calls().map(({ task }) => task));
    insist(
      job.tasks.every(({ id }) => done.has(id)),
      `a peer left tasks undone: ${stderr.slice(-1000)}`,
    );
  });
}

function ralphTui(tuning: string[]): Runner {
  const bun = join(
    modules,
    '@oven',
    `bun-${process.platform}-${process.arch === 'arm64' ? 'aarch64' : process.arch}`,
    'bin',
    'bun',
  );
  return (job) =>
    runPeer(
      job,
      {
        'prd.json': titled(job),
        '.ralph-tui/config.toml': 'configVersion = "2.1"\nagent = "claude"\nautoCommit = true\n',
      },
      [
        bun,
        join(modules, 'ralph-tui/dist/cli.js'),
        'run',
        '--prd',
        'prd.json',
        '--headless',
        '--no-setup',
        '--iterations',
        '99',
        ...tuning,
        ...(job.parallel > 1 ? ['--parallel', String(job.parallel)] : []),
      ],
    );
}

/** It knows no dependencies, only groups that run one after another. */
const ralphy: Runner = (job) => {
  const depths = new Map<string, number>();
  for (const { id, dependsOn } of job.tasks)
    depths.set(id, 1 + Math.max(0, ...dependsOn.map((need) => depths.get(need) ?? 0)));
  const tasks = [...depths]
    .toSorted((a, b) => a[1] - b[1])
    .map(([title, depth]) => ({ title, completed: false, parallel_group: depth }));
  const lanes = job.parallel > 1 ? ['--parallel', '--max-parallel', String(job.parallel)] : [];
  const files = { 'tasks.yaml': JSON.stringify({ tasks }), '.gitignore': '.ralphy/\n' };
  const named: Record<string, string> = job.tasks.length === 1 ? { RALPHD_TASK_ID: job.tasks[0]?.id ?? '' } : {};
  return runPeer(job, files, [process.execPath, join(modules, 'ralphy-cli/bin.js'), ...lanes, '--yaml', 'tasks.yaml'], {
    BENCH_COMMIT: '1',
    ...named,
  });
};
