import { type Access, type AgentName, combineAccess, describeError, type Environment } from '@ralphd/contracts';
import type { AgentAdapter, AgentContext, AgentStatus, Invocation, SessionRequest } from '../adapter.ts';
import { locateSdk, sdkAccess, sdkInvocation } from '../sdk/launch.ts';
import type { Account } from './account.ts';
import { askCli } from './ask-cli.ts';
import { offerMcpServers } from './mcp-servers.ts';
import { chooseModel } from './model.ts';
import { findExecutable, installAccess } from './paths.ts';

/** What is particular to one vendor's CLI. */
export interface Cli extends Pick<AgentAdapter, 'resumes' | 'reports' | 'skillsFolder' | 'createParser'> {
  /** Also the name of its executable. */
  name: AgentName;
  installCommand: string;
  loginArguments: string[];
  /** Of the command that exits 0 when a login is stored, if it has one. */
  statusArguments?: string[];
  /** Its own variables. None of them changes who pays. */
  variables(env: Environment): Environment;
  account(context: AgentContext, isLoggedIn: () => Promise<boolean>): Promise<Account>;
  /** Its settings and its state. */
  folders(context: AgentContext): Promise<Partial<Access>[]>;
  session(request: SessionRequest, model: string | null): CliSession;
  /** `SdkJob.args`, for a CLI that has an SDK. */
  sdkArguments?(request: SessionRequest): string[];
}

interface CliSession extends Partial<Pick<Invocation, 'env' | 'files' | 'model'>> {
  args: string[];
}

export function cliAdapter(cli: Cli): AgentAdapter {
  const { name, resumes, reports, skillsFolder, createParser } = cli;
  return {
    name,
    resumes,
    reports,
    skillsFolder,
    createParser,
    inspect: (context) => inspect(cli, context).catch((error) => notInstalled(describeError(error))),
    async access(context) {
      const { env } = context;
      const [account, install, folders, sdk] = await Promise.all([
        cli.account(context, () => isLoggedIn(cli, context)),
        installAccess(commandOf(cli, context), env),
        cli.folders(context),
        sdkAccess(name, context),
      ]);
      const access = combineAccess({ env: cli.variables(env) }, account.access, install, ...folders, sdk);
      return { ...access, payer: account.payer };
    },
    invocation(given) {
      const mcp = offerMcpServers(name, given);
      const request = { ...given, args: [...mcp.args, ...given.args] };
      const chosen = chooseModel(name, request);
      const { args, env = {}, files = [], model = chosen } = cli.session(request, chosen);
      const invocation = { argv: [commandOf(cli, request), ...args], env, files: [...mcp.files, ...files], model };
      return sdkInvocation(name, request, invocation, () => cli.sdkArguments?.(request) ?? []) ?? invocation;
    },
    loginCommand: (context) => [commandOf(cli, context), ...cli.loginArguments],
  };
}

function commandOf(cli: Cli, { settings }: AgentContext): string {
  return settings.command ?? cli.name;
}

async function isLoggedIn(cli: Cli, context: AgentContext): Promise<boolean> {
  if (!cli.statusArguments) return false;
  const answer = await askCli(commandOf(cli, context), cli.statusArguments, context.env, cli.variables(context.env));
  return !answer.refused && !/"loggedIn":\s*false|^not logged in/im.test(answer.output);
}

async function inspect(cli: Cli, context: AgentContext): Promise<AgentStatus> {
  const { env, settings } = context;
  const command = commandOf(cli, context);
  if (!(await findExecutable(command, env))) {
    return notInstalled(
      settings.command ? `Correct agents.${cli.name}.command: ${command} was not found.` : cli.installCommand,
    );
  }
  const sdk = locateSdk(cli.name, context);
  if (sdk?.entry === null) return notInstalled(sdk.installCommand);

  let asked: Promise<boolean> | undefined;
  const askOnce = (): Promise<boolean> => (asked ??= isLoggedIn(cli, context));
  const version = askCli(command, ['--version'], env, cli.variables(env));
  const account = cli.account(context, askOnce);
  const login = account.then(({ login }) => (login === 'stored' ? askOnce() : login === 'known'));
  const [{ output }, { description, fix }, loggedIn] = await Promise.all([version, account, login]);
  return {
    installed: true,
    version: /\d+\.\d+[\w.+-]*/.exec(output)?.[0] ?? null,
    loggedIn,
    payer: loggedIn ? description : 'nobody yet',
    fix: loggedIn ? null : (fix ?? [command, ...cli.loginArguments].join(' ')),
  };
}

export function notInstalled(fix: string): AgentStatus {
  return { installed: false, version: null, loggedIn: false, payer: 'nobody yet', fix };
}
