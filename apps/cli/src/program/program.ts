import { Command } from 'commander';
import { version } from '../../../../package.json';
import { addCommand, type CommandSpec, type Run } from './command-spec.ts';
import { daemonCommands } from './daemon-commands.ts';
import { inboxCommands } from './inbox-commands.ts';
import { loopCommands } from './loop-commands.ts';
import { projectCommands } from './project-commands.ts';
import { proposalCommands } from './proposal-commands.ts';
import { startCommands } from './start-commands.ts';
import { taskCommand } from './task-command.ts';

const sections: Record<string, CommandSpec[]> = {
  'Start a loop:': startCommands,
  'Watch and steer:': [...loopCommands, taskCommand],
  'Decide:': [...inboxCommands, ...proposalCommands],
  'The project:': projectCommands,
  'The daemon:': daemonCommands,
};

/** Bad usage rejects with a `CommanderError`, once its message is on stderr. */
export function createProgram(run: Run): Command {
  const program = new Command('ralphd')
    .description('Runs coding agents in long, verified, sandboxed loops.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText('after', '\nExamples:\n  $ ralphd demo\n  $ ralphd run "Add a dark theme, with tests"');
  for (const [heading, specs] of Object.entries(sections)) {
    program.commandsGroup(heading);
    for (const spec of specs) addCommand(program, spec, run);
  }
  return program.commandsGroup('Help:').helpCommand('help [command]', "Show a command's flags and examples");
}
