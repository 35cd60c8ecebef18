import { spawn } from 'node:child_process';
import type { SdkJob } from './job.ts';

interface ClaudeSdk {
  query(request: { prompt: string; options: object }): AsyncIterable<unknown>;
}

interface SpawnRequest {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

const readingTools = ['Read', 'Grep', 'Glob'];

export function claudeEvents(sdk: ClaudeSdk, job: SdkJob, prompt: string): AsyncIterable<unknown> {
  const permissions = job.readOnly
    ? { permissionMode: 'dontAsk', tools: readingTools, allowedTools: readingTools, strictMcpConfig: true }
    : { permissionMode: 'bypassPermissions', allowDangerouslySkipPermissions: true };
  const options = {
    ...permissions,
    pathToClaudeCodeExecutable: job.command,
    model: job.model ?? undefined,
    resume: job.resume,
    maxBudgetUsd: job.budgetUsd,
    // The SDK starts bare. These make it the agent that the CLI is, with the user's skills and MCP servers.
    systemPrompt: { type: 'preset', preset: 'claude_code' },
    settingSources: ['user', 'project', 'local'],
    spawnClaudeCodeProcess: ({ command, args, env, signal }: SpawnRequest) =>
      spawn(command, [...args, ...job.args], { env, signal, stdio: ['pipe', 'pipe', 'inherit'] }),
  };
  return sdk.query({ prompt, options });
}
