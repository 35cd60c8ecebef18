import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { PreflightItem } from '@ralphd/contracts';
import { foldersAbove } from '../commands/project-files.ts';
import { loginGrant, runGrant, variableGrant } from '../grants/grants.ts';
import { findProgram } from '../host/files.ts';
import { run } from '../host/run.ts';
import { namedVariables } from '../needs/project-needs.ts';
import { type Service, type ServiceCli, services, storedLogin } from '../needs/services.ts';
import { valuesOf } from '../needs/variables.ts';
import {
  awaitsApproval,
  notInstalled,
  ok,
  type Probe,
  type ProbeContext,
  problem,
  reachesLane,
  refusedHosts,
  type Severity,
} from './probe.ts';

/** Who calls a CLI: a command in a lane, only a release step, or nothing that this loop is sure to run. */
type Use = 'lane' | 'release' | 'hint';

export const serviceProbes: Probe[] = services.map((service) => (context) => {
  const { cli, key } = service;
  const isNamed = context.needs.services.some(({ name }) => name === service.id);
  if (!cli) return isNamed && key ? probeKey(context, service, key) : [];
  const isCalledBy = (programs: string[]): boolean => cli.programs.some((program) => programs.includes(program));
  if (isCalledBy(context.calls.inLane)) return probeCli(context, service, cli, 'lane');
  if (isCalledBy(context.calls.release)) return probeCli(context, service, cli, 'release');
  const isRemote = context.remoteHost === `${service.id}.com`;
  return isNamed || isRemote ? probeCli(context, service, cli, 'hint') : [];
});

function probeKey(context: ProbeContext, { name, hosts }: Service, key: string): PreflightItem[] {
  // Where the project names the key, its own item says whether it is required, and offers the grant.
  const hasOwnItem = namedVariables(context.needs).some((variable) => variable.name === key);
  if (!context.variables.get(key)?.value)
    return [problem('warn', name, `${key} is not set.`, `Set ${key} in .env.local.`)];
  if (reachesLane(context, key)) return [ok(name, `${key} is set.`), ...refusedHosts(context, 'warn', hosts, name)];
  return [
    hasOwnItem
      ? ok(name, `${key} is set.`)
      : awaitsApproval('warn', name, `${key} is set, but not in the sandbox.`, variableGrant(key)),
  ];
}

async function probeCli(context: ProbeContext, service: Service, cli: ServiceCli, use: Use): Promise<PreflightItem[]> {
  const { name } = service;
  const { projectDir, env, variables } = context;
  const severity: Severity = use === 'hint' ? 'warn' : 'fail';
  const [usual = ''] = cli.programs;
  const whoami = [usual, ...cli.whoami].join(' ');
  const folders = [env.PATH, ...['', ...foldersAbove].map((up) => join(projectDir, up, 'node_modules/.bin'))].join(':');
  const program = cli.programs.map((candidate) => findProgram(candidate, { PATH: folders })).find(Boolean);
  if (!program) {
    const item = problem(severity, name, `${usual} is not installed.`, 'step' in cli.install ? cli.install.step : null);
    if ('step' in cli.install) return [item];
    const comesLater =
      context.needs.dependencies.includes(cli.install.npm) ||
      context.calls.fetched.some((called) => cli.programs.includes(called));
    if (!comesLater) return [notInstalled(context, item, cli.install.npm)];
    const unasked = {
      ...item,
      status: 'warn' as const,
      detail: `${usual} is not installed here, so its login was not checked.`,
    };
    return [
      notInstalled(context, unasked, cli.install.npm),
      ...(use === 'hint' ? [] : shareLogin(context, service, cli, use)),
    ];
  }
  if (program.startsWith(`${projectDir}/`) || program.includes('/node_modules/.bin/')) {
    const grant = runGrant(projectDir, [relative(projectDir, program), ...cli.whoami].join(' '), [program]);
    if (!context.approved.has(grant.key)) {
      const item = awaitsApproval(
        'warn',
        name,
        `The login was not checked: ${usual} is the project's own copy.`,
        grant,
      );
      return [item, ...(use === 'hint' ? [] : shareLogin(context, service, cli, use))];
    }
  }
  const { failure } = await run([program, ...cli.whoami], {
    env: { ...env, ...valuesOf(variables, [cli.token]) },
    timeoutMs: context.timeoutMs,
  });
  if (failure) {
    const fix = variables.has(cli.token) ? `Replace or unset ${cli.token}.` : `${usual} ${cli.login}`;
    return [problem(severity, name, `Not logged in: \`${whoami}\` ${failure}.`, fix)];
  }
  const { link } = cli;
  if (
    link &&
    !link.files.some((file) => existsSync(join(projectDir, file))) &&
    !link.variables.every((id) => variables.has(id))
  ) {
    return [problem(severity, name, 'Logged in, but this folder is not linked to a project.', link.fix)];
  }
  // With no release step a deploy login has no taker, and a remote alone is no reason to hand a login over.
  const isWanted =
    use !== 'hint' || (!cli.deploys && context.needs.services.some((found) => found.name === service.id));
  return [
    ok(name, link ? 'Logged in and linked.' : 'Logged in.'),
    ...(isWanted ? shareLogin(context, service, cli, use) : []),
  ];
}

/** What a login that works on the host still lacks in order to work in the sandbox. */
function shareLogin(context: ProbeContext, service: Service, cli: ServiceCli, use: Use): PreflightItem[] {
  const { settings, approved, variables } = context;
  const severity: Severity = use === 'hint' ? 'warn' : 'fail';
  const name = `${service.name} login`;
  const hosts = refusedHosts(
    context,
    severity,
    service.hosts,
    service.name,
    use === 'release' ? settings.release.hosts : [],
  );
  const hasToken = variables.has(cli.token);
  const hasFile = storedLogin(cli, context.env).length > 0;
  const grant = hasToken ? variableGrant(cli.token) : loginGrant(service, cli);

  const isListed = hasToken && use === 'release' && settings.release.env.includes(cli.token);
  const isWithheld = cli.deploys && use === 'lane';
  const isGranted = approved.has(grant.key) && (hasToken || hasFile) && !isWithheld;
  const seesHome = settings.sandbox === 'none' && !hasToken;
  if (seesHome || isListed || isGranted || reachesLane(context, cli.token)) return hosts;

  if (isWithheld) {
    const detail = "The loop's commands call it, but deploy credentials go only to release steps.";
    return [
      problem(severity, name, detail, `Set ${cli.token}, and add it to \`access.env\` in ralphd.yaml.`),
      ...hosts,
    ];
  }
  const item =
    hasToken || hasFile
      ? awaitsApproval(severity, name, 'The sandbox hides it.', grant)
      : problem(severity, name, 'No login was found in a file that the sandbox could be given.', `Set ${cli.token}.`);
  return use === 'hint' ? [item] : [item, ...hosts];
}
