// Stands in for the `docker` and `sbx` clients. It accepts only what Docker's reference pages list, and plays a
// container with bubblewrap, so that mounts, variables, the network and signals have real effects.
import { execFileSync, spawn } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { type ParseArgsConfig, parseArgs } from 'node:util';

interface Container {
  labels: string[];
  isolation: string[];
  process?: { workdir: string; env: Record<string, string>; argv: string[] };
}

const [folder = '', client, ...commandLine] = process.argv.slice(2);
const containers = join(folder, 'containers');
const isSet = (condition: string): boolean => existsSync(join(folder, condition));
const flag = { type: 'boolean' } as const;
const text = { type: 'string' } as const;
const texts = { type: 'string', multiple: true } as const;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** Options end at the first operand, as they do for `docker create` and `docker exec`. */
function parse<Options extends ParseArgsConfig['options']>(args: string[], options: Options) {
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const end = tokens.find(({ kind }) => kind !== 'option')?.index ?? args.length;
  return {
    ...parseArgs({ args: args.slice(0, end), options }),
    operands: args.slice(args[end] === '--' ? end + 1 : end),
  };
}

function load(name = ''): Container {
  if (!existsSync(join(containers, name))) fail(`Error response from daemon: No such container: ${name}`);
  return JSON.parse(readFileSync(join(containers, name), 'utf8'));
}

function save(name: string, pattern: RegExp, container: Container): void {
  if (!pattern.test(name)) fail(`Invalid name: ${name}`);
  writeFileSync(join(containers, name), JSON.stringify(container), { flag: 'wx' });
}

function variables(names: string[] = []): Record<string, string> {
  return Object.fromEntries(
    names.map((entry) => (entry.includes('=') ? entry.split(/=(.*)/s) : [entry, process.env[entry]])),
  );
}

function mount(fields: string): string[] {
  const entries = [...fields.matchAll(/"((?:[^"]|"")*)"|([^,]+)/g)].map(([, quoted, plain]) =>
    (plain ?? quoted?.replaceAll('""', '"') ?? '').split(/=(.*)/s).slice(0, 2),
  );
  const { type, source, target, ...rest } = Object.fromEntries(entries);
  if (Object.keys(rest).some((key) => key !== 'readonly')) fail(`invalid argument "${fields}" for "--mount" flag`);
  if (type === 'tmpfs') return ['--tmpfs', target];
  if (!existsSync(source)) fail(`invalid mount config for type "bind": bind source path does not exist: ${source}`);
  if (isSet('in-virtual-machine') && statSync(source).isSocket()) return [];
  return ['readonly' in rest ? '--ro-bind' : '--bind', source, target];
}

function run(name: string, { isolation }: Container, { workdir, env, argv }: NonNullable<Container['process']>): void {
  const image = ['/usr', '/etc', '/bin', '/lib', '/lib64'].flatMap((path) => ['--ro-bind-try', path, path]);
  const base = [
    '--unshare-user',
    '--unshare-pid',
    '--die-with-parent',
    '--dev',
    '/dev',
    '--proc',
    '/proc',
    '--tmpfs',
    '/tmp',
  ];
  const child = spawn('bwrap', [...base, ...image, ...isolation, '--chdir', workdir, '--', ...argv], {
    env: { PATH: '/usr/local/bin:/usr/bin:/bin', ...env } as unknown as NodeJS.ProcessEnv,
    stdio: 'inherit',
  });
  writeFileSync(join(folder, `${name}.pid`), String(child.pid));
  child.on('exit', (code) => {
    rmSync(join(folder, `${name}.pid`), { force: true });
    process.exit(code ?? 137);
  });
}

/** Signals the container's first process, or with KILL its init, which takes all the others along. */
function signal(name: string, signalName: 'TERM' | 'KILL'): void {
  const childrenOf = (pid: string): string[] =>
    execFileSync('pgrep', ['-P', pid], { encoding: 'utf8' }).trim().split('\n');
  try {
    const [init = ''] = childrenOf(readFileSync(join(folder, `${name}.pid`), 'utf8'));
    process.kill(Number(signalName === 'KILL' ? init : childrenOf(init)[0]), `SIG${signalName}`);
  } catch {
    // It isn't running.
  }
}

function remove(args: string[]): void {
  for (const name of parse(args, { force: flag }).operands) {
    signal(name, 'KILL');
    rmSync(join(containers, name), { force: true });
  }
}

const docker: Record<string, (args: string[]) => void> = {
  create(args) {
    const { values, operands } = parse(args, {
      ...{ name: text, label: texts, interactive: flag, init: flag, workdir: text, env: texts, pull: text, user: text },
      ...{ 'cap-drop': texts, 'security-opt': texts, network: text, 'shm-size': text, 'log-driver': text },
      ...{ memory: text, 'memory-swap': text, tmpfs: texts, mount: texts, entrypoint: text },
    });
    const [image, ...argv] = operands;
    if (isSet('no-image')) fail(`Error response from daemon: No such image: ${image}:latest`);
    const homes = (values.tmpfs ?? []).flatMap((entry) => ['--tmpfs', entry.split(':')[0] ?? '']);
    save(values.name ?? '', /^[a-zA-Z0-9][a-zA-Z0-9_.-]+$/, {
      labels: values.label ?? [],
      isolation: [
        ...(values.network === 'none' ? ['--unshare-net'] : []),
        ...homes,
        ...(values.mount ?? []).flatMap(mount),
      ],
      process: {
        workdir: values.workdir ?? '/',
        env: variables(values.env),
        argv: [values.entrypoint ?? [], argv].flat(),
      },
    });
  },
  start(args) {
    const [name = ''] = parse(args, { attach: flag, interactive: flag }).operands;
    const container = load(name);
    if (container.process) run(name, container, container.process);
  },
  kill: (args) => signal(parse(args, { signal: text }).operands[0] ?? '', 'TERM'),
  inspect(args) {
    load(parse(args, { format: text }).operands[0]);
    console.log(String(isSet('out-of-memory')));
  },
  ps(args) {
    const label = parse(args, { all: flag, filter: text, format: text }).values.filter?.replace(/^label=/, '') ?? '';
    console.log(
      readdirSync(containers)
        .filter((name) => load(name).labels.includes(label))
        .join('\n'),
    );
  },
  rm: remove,
};

const sbx: typeof docker = {
  create(args) {
    const {
      values,
      operands: [agent = '', ...paths],
    } = parse(args, { name: text, memory: text, template: text });
    if (!/^(claude|codex|copilot|cursor|docker-agent|droid|gemini|kiro|opencode|shell)$/.test(agent))
      fail(`unknown agent ${agent}`);
    const isolation = paths.flatMap((entry) => {
      const path = entry.replace(/:ro$/, '');
      if (!statSync(path).isDirectory()) fail(`${path} is not a directory`);
      return [path === entry ? '--bind' : '--ro-bind', path, path];
    });
    save(values.name ?? '', /^[a-zA-Z0-9.+-]+$/, { labels: [], isolation: ['--unshare-net', ...isolation] });
  },
  exec(args) {
    const {
      values,
      operands: [name = '', ...argv],
    } = parse(args, { interactive: flag, tty: flag, workdir: text, env: texts });
    if (argv.at(-1) === 'kill -TERM -1') signal(name, 'TERM');
    else run(name, load(name), { workdir: values.workdir ?? '/', env: variables(values.env), argv });
  },
  policy([action, kind, ...args]) {
    if (action === 'log') {
      parse(args, { json: flag });
      console.log(JSON.stringify({ blocked_hosts: [{ host: 'a.example:443', vm_name: kind }] }));
      return;
    }
    const { values } = parse(args, { sandbox: text });
    if (kind !== 'network' || (action !== 'allow' && action !== 'check')) fail(`unknown command ${action} ${kind}`);
    if (values.sandbox) load(values.sandbox);
    if (action === 'allow') return;
    console.log(isSet('open-policy') ? 'Allowed' : 'Denied');
    process.exitCode = isSet('open-policy') ? 0 : 1;
  },
  stop: ([name = '']) => signal(name, 'KILL'),
  ls(args) {
    parse(args, { quiet: flag });
    console.log(readdirSync(containers).join('\n'));
  },
  rm: remove,
};

mkdirSync(containers, { recursive: true });
appendFileSync(join(folder, 'calls'), `${JSON.stringify(commandLine)}\n`);
const [name = '', ...args] = commandLine;
((client === 'docker' ? docker : sbx)[name] ?? (() => fail(`unknown command: ${name}`)))(args);
