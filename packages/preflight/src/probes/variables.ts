import type { PreflightItem } from '@ralphd/contracts';
import { runScript } from '../commands/package-manager.ts';
import { databasesOf } from '../grants/databases.ts';
import { isDeployCredential, scriptGrant, variableGrant } from '../grants/grants.ts';
import { runShell } from '../host/run.ts';
import { type Declaration, declaredNames, firstOfEach, namedVariables } from '../needs/project-needs.ts';
import {
  awaitsApproval,
  isInLane,
  limitsNetwork,
  ok,
  type Probe,
  type ProbeContext,
  problem,
  reachesLane,
  refusedHosts,
  type Severity,
} from './probe.ts';

export const variablesProbe: Probe = (context) => {
  const { needs, variables } = context;
  const isOn = ({ flag }: Declaration): boolean => !flag || /^(true|1|yes)$/i.test(variables.get(flag)?.value ?? '');
  const active = needs.declarations.filter(isOn);
  const enforced = active.filter(({ flag }) => !flag || reachesLane(context, flag));
  const required = enforced.flatMap(({ file, required }) =>
    required.map((choice) => requiredItem(context, choice, file)),
  );

  const covered = new Set(enforced.flatMap((declaration) => declaration.required.flat()));
  const declared = new Set(needs.declarations.flatMap(declaredNames));
  const inUse = new Set(active.flatMap(declaredNames));
  const others = namedVariables(needs).filter(
    ({ name }) => !covered.has(name) && (inUse.has(name) || !declared.has(name)),
  );
  const withheld = others
    .filter(({ name }) => variables.get(name)?.value && !reachesLane(context, name) && !isDeployCredential(name))
    .map(({ name, file }) =>
      awaitsApproval('warn', name, `Named in ${file} and set, but not in the sandbox.`, variableGrant(name)),
    );
  const unset = others.filter(({ name }) => !variables.has(name) && !declared.has(name));
  const hint = `Named but not set: ${unset.map(({ name, file }) => `${name} (${file})`).join(', ')}.`;
  return [
    ...firstOfEach(required),
    ...withheld,
    ...(unset.length > 0
      ? [problem('warn', 'variables', hint, 'Set those that the project needs in .env.local.')]
      : []),
  ];
};

function requiredItem(context: ProbeContext, choice: string[], file: string): PreflightItem {
  const { variables, settings } = context;
  const set = choice.filter((name) => variables.get(name)?.value);
  const passed = set.find((name) => reachesLane(context, name));
  const name = choice.join(' or ');
  if (passed) return ok(name, `${passed} is set.`);

  // A set-up that gives each lane a database of its own writes the variable there.
  const mayBeWritten =
    typeof settings.setup === 'string' && ['.env', ...choice].some((sign) => `${settings.setup}`.includes(sign));
  const severity: Severity = mayBeWritten ? 'warn' : 'fail';
  const [first] = set;
  const fallback = first && variables.get(first)?.overridden.find((envFile) => isInLane(context, envFile));
  if (fallback)
    return awaitsApproval('warn', name, `Lanes get the value in ${fallback}, not yours.`, variableGrant(first));
  if (first && isDeployCredential(first)) {
    const detail = `${file} requires it, but deploy credentials go only to release steps.`;
    return problem(severity, name, detail, `Add ${first} to \`access.env\` in ralphd.yaml.`);
  }
  if (first)
    return awaitsApproval(
      severity,
      name,
      `${file} requires it. It is set, but not in the sandbox.`,
      variableGrant(first),
    );
  const isEmpty = choice.length === 1 && variables.has(name) && reachesLane(context, name);
  const item = problem(
    isEmpty ? 'warn' : severity,
    name,
    `${file} requires it, but it is ${isEmpty ? 'empty' : 'not set'}.`,
    null,
  );
  return { ...item, ...howToSet(context, name) };
}

function howToSet({ needs, approved }: ProbeContext, what: string): Pick<PreflightItem, 'fix' | 'fixable' | 'grant'> {
  if (!needs.scripts['env:pull']) return { fix: `Set ${what} in .env.local.` };
  const grant = scriptGrant(needs, 'env:pull');
  const fix = runScript(needs.packageManager, 'env:pull');
  return approved.has(grant.key) ? { fix, fixable: true } : { fix, grant };
}

export const validationProbe: Probe = async (context) => {
  const { needs, env, projectDir, timeoutMs } = context;
  const name = 'env:validate';
  if (!needs.scripts[name]) return [];
  const grant = scriptGrant(needs, name);
  if (!context.approved.has(grant.key))
    return [awaitsApproval('warn', name, "Not run: it is the repository's own code.", grant)];
  const command = runScript(needs.packageManager, name);
  const { failure, code, stdout, stderr } = await runShell(command, { env, cwd: projectDir, timeoutMs });
  if (!failure) return [ok(name, `\`${command}\` passed.`)];
  if (code === 127 || code === null || /Cannot find (module|package)/.test(stderr)) {
    return [
      problem('warn', name, `\`${command}\` ${failure} before it judged anything.`, `${needs.packageManager} install`),
    ];
  }
  const words = new Set(`${stdout}\n${stderr}`.match(/\w+/g));
  const named = namedVariables(needs).flatMap((variable) => (words.has(variable.name) ? [variable.name] : []));
  const detail = `\`${command}\` ${failure}.${named.length > 0 ? ` It names ${named.join(', ')}.` : ''}`;
  return [{ ...problem('fail', name, detail, null), ...howToSet(context, 'the variables that it reports') }];
};

export const databaseProbe: Probe = (context) =>
  databasesOf(context.needs, context.variables)
    .filter(({ variable }) => limitsNetwork(context) && reachesLane(context, variable))
    .flatMap(({ variable, webHosts }) => {
      if (webHosts.length > 0) return refusedHosts(context, 'warn', webHosts, `The database in ${variable}`);
      const detail = `The database in ${variable} needs a direct connection, and the sandbox passes only web traffic.`;
      return [
        problem('warn', 'database', detail, 'If the checks use it, set `access.openNetwork: true` in ralphd.yaml.'),
      ];
    });
