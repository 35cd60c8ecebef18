import { extraArguments, type Flags, flag, permissionsAndExtras, withoutFlags } from '../launch/arguments.ts';
import { cliAdapter } from '../launch/cli-adapter.ts';
import { pickVariables } from '../launch/environment.ts';
import { chooseEffort } from '../launch/model.ts';
import { account } from './account.ts';
import { folders } from './folders.ts';
import { ClaudeParser } from './parser.ts';

const readingTools = 'Read,Grep,Glob';

const ownVariables = [
  /^ANTHROPIC_(BASE_URL|CUSTOM_HEADERS|BETAS|\w*MODEL)$/,
  /^CLAUDE_CODE_(MAX_|DISABLE_|CLIENT_|SUBAGENT_MODEL$|EFFORT_LEVEL$)/,
  /^DISABLE_(TELEMETRY|ERROR_REPORTING|PROMPT_CACHING)$/,
  /^(API|BASH_DEFAULT|BASH_MAX)_TIMEOUT_MS$/,
  /^MCP_(TOOL_)?TIMEOUT$/,
  /^MAX_(THINKING|MCP_OUTPUT)_TOKENS$/,
  'CLAUDE_CONFIG_DIR',
];

const unattended = {
  // Without it the CLI won't skip permissions as root.
  IS_SANDBOX: '1',
  // The whole-list todo tool, so that any page of a transcript shows the whole list.
  CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
  CLAUDE_CODE_ENABLE_TASKS: '0',
  // Nothing wakes a headless session when a background task ends.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // The repository carries the memory.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
};

const permissionFlags: Flags = { '--permission-mode': 'value', '--dangerously-skip-permissions': 'switch' };

export const claude = cliAdapter({
  name: 'claude',
  resumes: true,
  reports: 'cost',
  skillsFolder: '.claude/skills',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  loginArguments: ['auth', 'login'],
  statusArguments: ['auth', 'status'],
  variables: (env) => ({ ...pickVariables(env, ownVariables), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
  account,
  folders,
  createParser: (resumed) => new ClaudeParser(resumed),
  sdkArguments: (request) => withoutFlags(extraArguments(request), permissionFlags),

  session(request, model) {
    const effort = chooseEffort(request);
    return {
      args: [
        ...['-p', '--output-format', 'stream-json', '--verbose'],
        ...flag('--model', model),
        ...flag('--effort', effort),
        ...flag('--resume', request.resume),
        ...flag('--max-budget-usd', request.budgetUsd),
        ...permissionsAndExtras(request, {
          flags: permissionFlags,
          autonomous: ['--dangerously-skip-permissions'],
          readOnly: [
            ...['--tools', readingTools, '--allowedTools', readingTools],
            ...['--strict-mcp-config', '--permission-mode', 'dontAsk'],
          ],
        }),
      ],
      env: {
        ...unattended,
        ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: effort }),
        ...(request.thinking !== undefined && { CLAUDE_CODE_DISABLE_THINKING: request.thinking ? '0' : '1' }),
      },
    };
  },
});
