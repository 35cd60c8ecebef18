import { join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { configFolder, homeFolder, readText } from '../host/files.ts';

export interface ServiceCli {
  /** Its names, the usual one first. */
  programs: string[];
  /** The npm package that installs it, or else what to do. */
  install: { npm: string } | { step: string };
  /** Harmless arguments that succeed only when it is logged in. */
  whoami: string[];
  /** The arguments of its browser login, which is shown and never run. */
  login: string;
  /** The variable that stands in for a login. */
  token: string;
  /** Where it may keep a login. */
  loginFiles(env: Environment): string[];
  /** It rewrites that file to refresh the login. */
  refreshes?: boolean;
  /** What its login or token allows, after "the agent can". */
  power: string;
  /** Its credentials go to release steps only. */
  deploys?: boolean;
  /** Files of which one ties the folder to a project, and a variable that does the same. */
  link?: { files: string[]; variables: string[]; fix: string };
}

export interface Service {
  id: string;
  name: string;
  /** Signs of use, besides a script that calls its CLI and an MCP server of its name. */
  signs: { dependency: RegExp; variable?: RegExp; files?: string[] };
  hosts: string[];
  cli?: ServiceCli;
  /** For a service with no CLI: the variable without which it doesn't work. */
  key?: string;
}

export const services: Service[] = [
  {
    id: 'vercel',
    name: 'Vercel',
    signs: {
      dependency: /^vercel$/,
      variable: /^VERCEL_(OIDC_)?TOKEN$/,
      files: ['vercel.json', '.vercel/project.json'],
    },
    hosts: ['api.vercel.com'],
    cli: {
      programs: ['vercel', 'vc'],
      install: { npm: 'vercel' },
      whoami: ['whoami'],
      login: 'login',
      token: 'VERCEL_TOKEN',
      loginFiles: (env) =>
        [
          env.XDG_DATA_HOME ?? join(homeFolder(env), '.local/share'),
          join(homeFolder(env), 'Library/Application Support'),
        ].map((folder) => join(folder, 'com.vercel.cli/auth.json')),
      refreshes: true,
      power: 'deploy, read the secrets of and delete every project of this Vercel account',
      deploys: true,
      link: {
        files: ['.vercel/project.json', '.vercel/repo.json'],
        variables: ['VERCEL_PROJECT_ID', 'VERCEL_ORG_ID'],
        fix: 'vercel link',
      },
    },
  },
  {
    id: 'neon',
    name: 'Neon',
    signs: { dependency: /^(@neondatabase\/|neonctl$)/, variable: /^NEON_/, files: ['.neon'] },
    hosts: ['console.neon.tech', 'oauth2.neon.tech'],
    cli: {
      programs: ['neonctl', 'neon'],
      install: { npm: 'neonctl' },
      whoami: ['me'],
      login: 'auth',
      token: 'NEON_API_KEY',
      loginFiles: (env) => ['neon', 'neonctl'].map((folder) => join(configFolder(env), folder, 'credentials.json')),
      refreshes: true,
      power: 'create, read and delete every database and branch of this Neon account',
    },
  },
  {
    id: 'sentry',
    name: 'Sentry',
    signs: { dependency: /^@sentry\//, variable: /^SENTRY_AUTH_TOKEN$/, files: ['.sentryclirc'] },
    hosts: ['sentry.io'],
    cli: {
      programs: ['sentry-cli'],
      install: { npm: '@sentry/cli' },
      whoami: ['info'],
      login: 'login',
      token: 'SENTRY_AUTH_TOKEN',
      loginFiles: (env) => [join(homeFolder(env), '.sentryclirc')],
      power: "read this Sentry account's errors, and upload releases and source maps",
    },
  },
  {
    id: 'github',
    name: 'GitHub',
    signs: { dependency: /^gh$/, variable: /^GH_TOKEN$/ },
    hosts: ['api.github.com'],
    cli: {
      programs: ['gh'],
      install: { step: 'Install the GitHub CLI: https://cli.github.com' },
      whoami: ['auth', 'status'],
      login: 'auth login',
      token: 'GH_TOKEN',
      loginFiles: (env) => [join(env.GH_CONFIG_DIR ?? join(configFolder(env), 'gh'), 'hosts.yml')],
      power: 'push to, merge in and change every repository that this GitHub account can',
    },
  },
  {
    id: 'resend',
    name: 'Resend',
    signs: { dependency: /^resend$/, variable: /^RESEND_API_KEY$/ },
    hosts: ['api.resend.com'],
    key: 'RESEND_API_KEY',
  },
  {
    id: 'better-auth',
    name: 'Better Auth',
    signs: { dependency: /^better-auth$/, variable: /^BETTER_AUTH_SECRET$/ },
    hosts: [],
    key: 'BETTER_AUTH_SECRET',
  },
];

/** The files that hold its login. A CLI that keeps it in the keychain leaves a file with no token, or none. */
export function storedLogin(cli: ServiceCli, env: Environment): string[] {
  return cli.loginFiles(env).filter((file) => /token/.test(readText(file) ?? ''));
}
