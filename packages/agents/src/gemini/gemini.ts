import { join } from 'node:path';
import { flag, permissionsAndExtras } from '../launch/arguments.ts';
import { cliAdapter } from '../launch/cli-adapter.ts';
import { pickVariables } from '../launch/environment.ts';
import { sharedSkillsAccess, stateAccess } from '../launch/paths.ts';
import { account, geminiHome } from './account.ts';
import { GeminiParser } from './parser.ts';
import { sessionSettings } from './session-settings.ts';

const settingsLayout = {
  state: [],
  files: ['oauth_creds.json', 'gemini-credentials.json'],
  settings: ['settings.json', 'GEMINI.md', '.env', 'extensions', 'skills', 'commands', 'agents', 'policies', 'hooks'],
};

const stateLayout = { state: ['.'], files: [], settings: [] };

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
  folders: (env) =>
    Promise.all([
      stateAccess(join(geminiHome(env), '.gemini'), settingsLayout, env),
      stateAccess(join(geminiHome(env), '.cache/.gemini'), stateLayout, env),
      sharedSkillsAccess(env),
    ]),
  createParser: () => new GeminiParser(),

  session(request, model) {
    const settingsPath = join(request.scratchDir, 'gemini-settings.json');
    const policyPath = join(request.scratchDir, 'gemini-read-only.toml');
    const settings = sessionSettings(request, model, settingsPath);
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
        ...settings.env,
        // Unlike --skip-trust, this is known before the project's settings, skills and MCP servers are loaded.
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        // Moves its state away from its settings, to ~/.cache/.gemini, and keeps it from starting a sandbox of its own.
        SANDBOX: 'sandbox-exec',
        NO_BROWSER: 'true',
      },
      files: [
        { path: settingsPath, content: settings.content },
        ...(request.readOnly ? [{ path: policyPath, content: stayInPlanMode }] : []),
      ],
    };
  },
});
