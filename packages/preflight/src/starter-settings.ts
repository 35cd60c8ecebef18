import { Settings, type SettingsLayer } from '@ralphd/contracts';
import { stringify } from 'yaml';
import type { ProjectCommands } from './commands/project-commands.ts';
import { isDeployCredential } from './grants/grants.ts';
import { namedVariables, type ProjectNeeds } from './needs/project-needs.ts';
import { services } from './needs/services.ts';

interface Found {
  commands: ProjectCommands;
  needs: ProjectNeeds;
  taskFile: string | null;
  /** Where an editor finds the JSON Schema. */
  schema?: string;
}

/**
 * The `ralphd.yaml` that `ralphd init` writes. Found values are commented out: pinned, they would end discovery or
 * widen access. Prose has two hashes, so taking `# ` off any later line gives a valid setting.
 */
export function starterSettings({ commands, needs, taskFile, schema }: Found): string {
  const { attempts, timeout, parallel, review } = Settings.parse({});
  const variables = namedVariables(needs).map(({ name }) => name);
  const used = services.filter(({ id }) => needs.services.some(({ name }) => name === id));
  const hosts = new Set([
    ...used.flatMap((service) => (service.cli?.deploys ? [] : service.hosts)),
    ...needs.mcpServers.flatMap((server) => (server.kind === 'remote' ? [server.host] : [])),
    ...needs.registries.map(({ name }) => name),
  ]);
  const checks = commands.checks.map(({ name, command, formats }) => ({ name, command, ...(formats && { formats }) }));
  const deploy = needs.scripts.deploy
    ? `${needs.packageManager} run deploy`
    : used.some(({ id }) => id === 'vercel') && 'vercel deploy --prod --yes';

  const sections = [
    schema && `# yaml-language-server: $schema=${schema}\n`,
    prose(
      'Settings for ralphd, reread before every iteration. Flags override them.',
      'To use a commented setting, remove its "# ".',
    ),
    `${prose('How work is judged. With `review`, a second agent checks each task against its criteria.')}${suggest({ review })}`,
    `${prose('Limits. `maxBudgetUsd` is per loop, and there is none by default.')}${suggest({ attempts, timeout, parallel, maxBudgetUsd: 20 })}`,
    taskFile && prose('The task list that was found.') + suggest({ tasks: taskFile }),
    checks.length > 0
      ? prose('The checks that were found. Left commented, those that the project gains are added too.') +
        suggest({ checks })
      : prose('No check was found. One that the project gains is added by itself, or name yours.') +
        suggest({ checks: ['./run-tests.sh'] }),
    commands.setup &&
      prose('Prepares each lane. Left commented, it follows the lock file.') +
        suggest({ setup: commands.setup.command }),
    commands.dev &&
      prose('Serves the app, whose pages are opened after the checks.') + suggest({ dev: commands.dev, pages: ['/'] }),
    variables.length + hosts.size > 0 &&
      prose('What the project names beyond the sandbox. `ralphd preflight` offers each for approval on its own.') +
        suggest({ access: { hosts: [...hosts], env: variables.filter((name) => !isDeployCredential(name)) } }),
    variables.length > 0 &&
      prose('Or give each lane a whole ignored file, with every secret in it.') +
        suggest({ copyFiles: ['.env.local'] }),
    deploy &&
      prose('Runs after the merge, once you approve it. Only these steps get deploy credentials.') +
        suggest({ release: { deploy } }),
    prose('Preflight items whose failure should be only a warning.') + stringify({ preflight: { waive: [] } }),
  ];
  return sections.filter(Boolean).join('\n');
}

function prose(...lines: string[]): string {
  return lines.map((line) => `## ${line}\n`).join('');
}

function suggest(settings: SettingsLayer): string {
  return stringify(settings, { lineWidth: 0, blockQuote: false }).replace(/^(?=.)/gm, '# ');
}
