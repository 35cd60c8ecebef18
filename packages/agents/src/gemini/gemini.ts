import { join } from 'node:path';
import { flag, permissionsAndExtras } from '../launch/arguments.ts';
import { cliAdapter } from '../launch/cli-adapter.ts';
import { pickVariables } from '../launch/environment.ts';
import { account } from './account.ts';
import { GeminiParser } from './parser.ts';
import { folders, sessionHome } from './session-home.ts';
import { thinkingVariables } from './thinking.ts';

/** Headless, plan mode approves its own exit, after which the model may write. */
const stayInPlanMode = '[[rule]]\ntoolName = "exit_plan_mode"\ndecision = "deny"\npriority = 999\n';

export const gemini = cliAdapter({
  name: 'gemini',
  resumes: true,
  reports: 'tokens',
  skillsFolder: '.gemini/skills',
  installCommand: 'npm install -g @google/gemini-cli',
  loginArguments: [],
  variables: (env) => ({
    ...pickVariables(env, ['GEMINI_CLI_HOME', 'GEMINI_MODEL', 'GEMINI_CLI_CUSTOM_HEADERS', 'GOOGLE_GENAI_API_VERSION']),
    // One process in place of two: half the memory, and signals reach it.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  }),
  account,
  folders,
  createParser: () => new GeminiParser(),

  session(request, model) {
    const policyPath = join(request.scratchDir, 'gemini-read-only.toml');
    return {
      args: [
        ...['--output-format', 'stream-json'],
        ...flag('--model', model),
        ...flag('--resume', request.resume),
        ...permissionsAndExtras(request, {
          flags: { '--approval-mode': 'value', '--yolo': 'switch', '-y': 'switch' },
          autonomous: ['--approval-mode', 'yolo'],
          readOnly: ['--policy', policyPath, '--approval-mode', 'plan'],
        }),
      ],
      env: {
        ...thinkingVariables(request, model),
        GEMINI_CLI_HOME: sessionHome(request),
        // Unlike --skip-trust, this is known before the project's settings, skills and MCP servers are loaded.
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        // Moves its state away from its settings, to .cache/.gemini, and keeps it from starting a sandbox of its own.
        SANDBOX: 'sandbox-exec',
        NO_BROWSER: 'true',
      },
      files: request.readOnly ? [{ path: policyPath, content: stayInPlanMode }] : [],
    };
  },
});
