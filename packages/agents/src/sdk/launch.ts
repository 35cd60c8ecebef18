import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Access, type AgentName, type Environment, UserError } from '@ralphd/contracts';
import { resolve } from 'import-meta-resolve';
import which from 'which';
import { z } from 'zod';
import type { AgentContext, Invocation, SessionRequest } from '../adapter.ts';
import { readConfigFile } from '../launch/config-file.ts';
import { homeOf } from '../launch/environment.ts';
import { exceptHome, installFolder } from '../launch/paths.ts';
import type { SdkJob } from './job.ts';

const sdkPackages = { claude: '@anthropic-ai/claude-agent-sdk', codex: '@openai/codex-sdk' };

interface Sdk {
  agent: SdkJob['agent'];
  runner: string;
  installCommand: string;
  /** Null when it isn't installed. */
  entry: string | null;
}

/** Null when the CLI is to run by itself: no SDK was asked for, or this agent has none. */
export function locateSdk(agent: AgentName, { sdk, env }: AgentContext): Sdk | null {
  if (!sdk || (agent !== 'claude' && agent !== 'codex')) return null;
  const name = sdkPackages[agent];
  const entries = [...sdk.searchFrom, ...globalFolders(env)].map((folder) => resolveFrom(folder, name));
  const installCommand = `npm install -g --omit=optional ${name}`;
  return { agent, runner: sdk.runner, installCommand, entry: entries.find(Boolean) ?? null };
}

export async function sdkAccess(agent: AgentName, context: AgentContext): Promise<Partial<Access>> {
  const sdk = locateSdk(agent, context);
  if (!sdk?.entry) return {};
  // The runner's folder holds the chunks that its bundle shares with the daemon's.
  const paths = [sdk.runner, dirname(sdk.runner), installFolder(sdk.entry), process.execPath];
  return { readable: await exceptHome(paths, context.env) };
}

/** The same session as `cli`, run through the vendor's SDK. */
export function sdkInvocation(
  agent: AgentName,
  request: SessionRequest,
  cli: Invocation,
  sdkArgs: () => string[],
): Invocation | null {
  const sdk = locateSdk(agent, request);
  if (!sdk) return null;
  if (!sdk.entry) throw new UserError(`The SDK of ${agent} is not installed.`, `Run: ${sdk.installCommand}`);
  const job: SdkJob = {
    agent: sdk.agent,
    entry: sdk.entry,
    command: request.settings.command ?? agent,
    model: cli.model,
    readOnly: request.readOnly,
    laneProtected: request.laneProtected,
    resume: request.resume,
    budgetUsd: request.budgetUsd,
    args: sdkArgs(),
  };
  const path = join(request.scratchDir, 'sdk-job.json');
  return { ...cli, argv: [process.execPath, sdk.runner, path], files: [{ path, content: JSON.stringify(job) }] };
}

/** The folders that hold npm's global `node_modules`: under the configured prefix, or beside the user's Node. */
function globalFolders(env: Environment): string[] {
  const npmrc = readConfigFile(
    join(homeOf(env), '.npmrc'),
    (text) => /^prefix\s*=\s*(.+)/m.exec(text)?.[1],
    z.string(),
  );
  const node = which.sync('node', { path: env.PATH, nothrow: true }) ?? process.execPath;
  const configured = env.npm_config_prefix ?? env.NPM_CONFIG_PREFIX ?? npmrc?.replace(/^(~|\$\{HOME\})/, homeOf(env));
  const prefixes = configured ? [configured] : [node, realpathSync(node)].map((path) => join(path, '../..'));
  return prefixes.map((prefix) => join(prefix, 'lib'));
}

function resolveFrom(folder: string, name: string): string | null {
  try {
    return fileURLToPath(resolve(name, pathToFileURL(`${folder}/`).href));
  } catch {
    return null;
  }
}
