import { join } from 'node:path';
import { keyAccount, keyPays } from './launch/account.ts';
import { flag, permissionsAndExtras } from './launch/arguments.ts';
import { cliAdapter } from './launch/cli-adapter.ts';
import { homeOf, pickVariables } from './launch/environment.ts';
import { sharedSkillsAccess, stateAccess } from './launch/state-folder.ts';
import { createTextParser } from './stream/text-parser.ts';

const hosts = ['*.devin.ai', '*.codeium.com', '*.windsurf.com'];

const configLayout = { state: [], files: [], settings: ['config.json', 'AGENTS.md', 'skills', 'agents'] };

/** Its installer puts the CLI itself among its sessions. */
const dataLayout = { state: ['cli'], files: ['credentials.toml'], settings: ['cli/_versions', 'cli/plugins'] };

export const devin = cliAdapter({
  name: 'devin',
  // Its plain output names no session.
  resumes: false,
  reports: 'nothing',
  skillsFolder: '.devin/skills',
  installCommand: 'curl -fsSL https://cli.devin.ai/install.sh | bash',
  loginArguments: ['auth', 'login'],
  statusArguments: ['auth', 'status'],
  variables: (env) => pickVariables(env, ['DEVIN_MODEL', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME']),

  async account(context, isLoggedIn) {
    const env = pickVariables(context.env, ['WINDSURF_API_KEY']);
    if (env.WINDSURF_API_KEY && (await keyPays(context, undefined, isLoggedIn))) {
      return keyAccount('WINDSURF_API_KEY', { hosts, env });
    }
    return { payer: 'subscription', description: 'your Devin plan', login: 'stored', access: { hosts } };
  },

  folders: ({ env }) =>
    Promise.all([
      stateAccess(join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'devin'), configLayout, env),
      stateAccess(join(env.XDG_DATA_HOME || join(homeOf(env), '.local/share'), 'devin'), dataLayout, env),
      sharedSkillsAccess(env),
    ]),

  createParser: createTextParser,

  session: (request, model) => ({
    args: [
      ...flag('--model', model),
      ...permissionsAndExtras(request, {
        flags: { '--permission-mode': 'value' },
        autonomous: ['--permission-mode', 'dangerous'],
        // Reads are approved, and nobody is there to approve anything else.
        readOnly: ['--permission-mode', 'normal'],
      }),
      '--respect-workspace-trust=false',
      ...['--prompt-file', request.promptFile],
      // Last, because it takes the next word as the prompt.
      '-p',
    ],
  }),
});
