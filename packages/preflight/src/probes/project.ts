import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { npmLoginGrant } from '../grants/grants.ts';
import { findProgram, readText, readUpwards } from '../host/files.ts';
import { registriesIn, userNpmrc } from '../registries/node.ts';
import { awaitsApproval, isInLane, ok, type Probe, problem, refusedHosts, usesHostPrograms } from './probe.ts';

export const mcpProbe: Probe = (context) =>
  context.needs.mcpServers.flatMap((server) => {
    const name = `MCP ${server.name}`;
    if (!isInLane(context, server.file)) {
      const detail = `${server.file} is not committed and may hold secrets, so the agent doesn't get this server.`;
      return problem('warn', name, detail, `Commit ${server.file}, or add it to \`copyFiles\` in ralphd.yaml.`);
    }
    if (server.kind === 'remote') {
      const [refused] = refusedHosts(context, 'warn', [server.host], 'It');
      return refused
        ? { ...refused, name, detail: `The sandbox refuses its host, ${server.host}.` }
        : ok(name, server.host);
    }
    // A settings file may keep a token after the program's name.
    const [program = ''] = server.program.split(/\s/);
    const path = server.program.includes('/') ? resolve(context.projectDir, server.program) : program;
    if (!usesHostPrograms(context) || program.includes('$')) return [];
    if (findProgram(path, context.env)) return ok(name, `${program} is installed.`);
    return problem(
      'warn',
      name,
      `${program} is not installed.`,
      `Install ${program}, or remove the server from ${server.file}.`,
    );
  });

export const registryProbe: Probe = (context) => {
  const { needs, env, settings, approved } = context;
  const hosts = needs.registries.flatMap(({ name, file }) =>
    refusedHosts(context, 'warn', [name], `The registry in ${file}`),
  );
  const npmrc = readText(userNpmrc(env));
  const hasPrivateRegistry = needs.registries.length + registriesIn(npmrc).length > 0;
  const mayNeedLogin = needs.dependencies.length > 0 && hasPrivateRegistry && /_auth|_password/.test(npmrc ?? '');
  if (!mayNeedLogin || settings.sandbox === 'none' || approved.has(npmLoginGrant.key)) return hosts;
  return [
    ...hosts,
    awaitsApproval('warn', 'registry login', "The sandbox hides it, so private packages won't install.", npmLoginGrant),
  ];
};

export const contextProbe: Probe = async ({ projectDir, settings }) => {
  if (settings.contextFile && existsSync(resolve(projectDir, settings.contextFile)))
    return [ok('context', settings.contextFile)];
  for (const file of ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', join('.claude', 'CLAUDE.md')]) {
    if ((await readUpwards(projectDir, file)).trim()) return [ok('context', file)];
  }
  const detail = 'There is no AGENTS.md or CLAUDE.md, so each iteration must work the project out anew.';
  return [
    problem('warn', 'context', detail, 'Write an AGENTS.md: what the project is, how to run it, and its conventions.'),
  ];
};

export const checksProbe: Probe = ({ loop }) => {
  if (loop.checks.length > 0) return [ok('checks', loop.checks.join(', '))];
  const detail = 'There are none, so work lands unchecked until the project gains one.';
  return [
    problem('warn', 'checks', detail, 'Add a test script, pass --check "COMMAND", or set `checks` in ralphd.yaml.'),
  ];
};

export const unreadableProbe: Probe = ({ needs }) =>
  needs.unreadable.map(({ file, line }) =>
    problem(
      'warn',
      file,
      'It could not be parsed, so what it names was not checked.',
      `Correct ${file}${line ? `:${line}` : ''}.`,
    ),
  );
