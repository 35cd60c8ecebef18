import { createHash } from 'node:crypto';
import type { Grant } from '@ralphd/contracts';
import { reachedLines } from '../commands/manifest.ts';
import { runScript } from '../commands/package-manager.ts';
import { simpleCommands } from '../commands/shell-text.ts';
import { readText } from '../host/files.ts';
import type { ProjectNeeds } from '../needs/project-needs.ts';
import { type Service, type ServiceCli, services } from '../needs/services.ts';

const otherDeployCredentials =
  /^(NETLIFY_AUTH_TOKEN|FLY_(API|ACCESS)_TOKEN|CLOUDFLARE_API_TOKEN|RAILWAY_TOKEN|HEROKU_API_KEY|FIREBASE_TOKEN)$/;

const variablePowers: [RegExp, string][] = [
  [/(DATABASE|POSTGRES|MYSQL|MONGO(DB)?|DB)_.*UR[LI]|^PGPASSWORD$/, 'read, change and migrate this database'],
  [/^RESEND_API_KEY$/, 'send real email from your domains'],
  [/^(BETTER_|NEXT)?AUTH_SECRET$/, 'sign in as any user wherever this secret is used'],
  [
    /^(ANTHROPIC|OPENAI|CODEX|GEMINI|GOOGLE)_(API_KEY|AUTH_TOKEN)$/,
    "spend on this key, and the agent's own CLI may bill it in place of your subscription",
  ],
];

export function isDeployCredential(name: string): boolean {
  return otherDeployCredentials.test(name) || services.some(({ cli }) => cli?.deploys && cli.token === name);
}

function reach(power: string, isForRelease: boolean | undefined): string {
  return isForRelease ? `Release steps can ${power}. The agent never gets it.` : `The agent can ${power}.`;
}

function powerOf(name: string): string {
  return (
    services.find(({ cli }) => cli?.token === name)?.cli?.power ??
    variablePowers.find(([pattern]) => pattern.test(name))?.[1] ??
    'read this value and use whatever it unlocks'
  );
}

export function agentVariableGrant(name: string): Grant {
  return { key: `env:${name}`, title: `Pass ${name} into the sandbox`, reach: reach(powerOf(name), false) };
}

/** A deploy credential has a key of its own, so that approving it for releases can't hand it to the agent. */
export function variableGrant(name: string): Grant {
  if (!isDeployCredential(name)) return agentVariableGrant(name);
  return { key: `release-env:${name}`, title: `Pass ${name} to release steps`, reach: reach(powerOf(name), true) };
}

export function hostGrant(host: string): Grant {
  return { key: `host:${host}`, title: `Allow ${host}`, reach: reach(`send data to ${host} and fetch from it`, false) };
}

export function loginGrant({ id, name }: Service, cli: ServiceCli): Grant {
  return { key: `login:${id}`, title: `Share your ${name} login`, reach: reach(cli.power, cli.deploys) };
}

export const npmLoginGrant: Grant = {
  key: 'login:npm',
  title: 'Share the registry logins in your .npmrc',
  reach: reach('install your private packages, and publish as you if those tokens allow it', false),
};

/** For running the repository's code on the host. The key changes with the command and with each of `files`. */
export function runGrant(projectDir: string, command: string, files: string[]): Grant {
  const digest = createHash('sha256').update(JSON.stringify(files.map((file) => readText(projectDir, file))));
  return {
    key: `run:${command} #${digest.digest('hex').slice(0, 16)}`,
    title: `Run ${command}`,
    reach: "This repository's code runs outside the sandbox, with your environment and your logins.",
  };
}

/** Covers the script's text, the scripts and files that it names, and the settings that better-env imports. */
export function scriptGrant(
  { projectDir, scripts, packageManager, declarations }: ProjectNeeds,
  script: string,
): Grant {
  const lines = reachedLines(runScript(packageManager, script), scripts).slice(1);
  const named = lines
    .flatMap(simpleCommands)
    .flat()
    .filter((word) => /\.([cm]?[jt]sx?|sh|py)$/.test(word));
  const settings = ['better-env.ts', '.npmrc', '.yarnrc.yml', 'bunfig.toml', ...declarations.map(({ file }) => file)];
  return runGrant(projectDir, lines.join(' && '), [...named, ...settings]);
}
