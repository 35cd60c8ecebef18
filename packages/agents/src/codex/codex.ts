import { join } from 'node:path';
import { UserError } from '@ralphd/contracts';
import { extraArguments, type Flags, flag, permissionsAndExtras, withoutFlags } from '../launch/arguments.ts';
import { cliAdapter } from '../launch/cli-adapter.ts';
import { pickVariables } from '../launch/environment.ts';
import { account, readConfig } from './account.ts';
import { overrides } from './overrides.ts';
import { CodexParser } from './parser.ts';
import { databases, folders, sessionHome } from './session-home.ts';

const permissionFlags: Flags = {
  '-s': 'value',
  '--sandbox': 'value',
  '--yolo': 'switch',
  '--full-auto': 'switch',
  '--approve-for-me': 'switch',
  '--dangerously-bypass-approvals-and-sandbox': 'switch',
};

export const codex = cliAdapter({
  name: 'codex',
  resumes: true,
  reports: 'tokens',
  skillsFolder: '.agents/skills',
  installCommand: 'npm install -g @openai/codex',
  loginArguments: ['login'],
  statusArguments: ['login', 'status'],
  variables: (env) =>
    pickVariables(env, ['CODEX_HOME', 'CODEX_CA_CERTIFICATE', /^OPENAI_(BASE_URL|ORGANIZATION|PROJECT)$/]),
  account,
  folders,
  createParser: (resumed) => new CodexParser(resumed?.tokens),

  sdkArguments(request) {
    const extras = withoutFlags(extraArguments(request), { ...permissionFlags, '--skip-git-repo-check': 'switch' });
    const [unsupported] = withoutFlags(extras, { '-c': 'value', '--config': 'value' });
    if (unsupported) {
      throw new UserError(`Codex's SDK can't pass on ${unsupported}.`, 'Use `-c key=value`, or `--adapter cli`.');
    }
    const own = extras.map((argument) => argument.replace(/^(-c|--config)(=|$)/, '')).filter(Boolean);
    return [...overrides(request), ...own];
  },

  session(request, model) {
    const given = permissionsAndExtras(request, {
      flags: permissionFlags,
      autonomous: ['--dangerously-bypass-approvals-and-sandbox'],
      readOnly: ['--sandbox', request.laneProtected ? 'danger-full-access' : 'read-only'],
    });
    const namesModel = given.some((argument) => /^(-m|--model)(=|$)/.test(argument));
    const home = sessionHome(request);
    return {
      args: [
        'exec',
        // Codex refuses a flag that is given twice.
        ...['--json', '--skip-git-repo-check'].filter((name) => !given.includes(name)),
        ...flag('--model', namesModel ? null : model),
        ...overrides(request).flatMap((override) => ['-c', override]),
        ...given,
        ...flag('resume', request.resume),
        '-',
      ],
      env: { ...(request.confinedProject && { CODEX_HOME: home }), CODEX_SQLITE_HOME: join(home, databases) },
      // Its stream names no model, and an estimate of the cost needs one.
      model: model ?? readConfig(request.env).model ?? null,
    };
  },
});
