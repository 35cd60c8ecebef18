import { type Argument, type Command, Option } from 'commander';
import type { Daemon } from '../daemon/daemon.ts';

/** Gets a command's arguments and flags by name, and may resolve to an exit code. */
type Action = (daemon: Daemon, input: never) => Promise<number | undefined> | Promise<void>;

export interface CommandSpec {
  name: string;
  summary: string;
  /** Follows the summary in `--help`. */
  details?: string;
  /** Shell lines that begin with `ralphd`. */
  examples: string[];
  arguments?: Argument[];
  options?: Option[];
  /** What follows `--` goes to the agent, as the input `agentArgs`. */
  takesAgentArgs?: boolean;
  /** Imports the action, so that a command loads only its own code. */
  load?: () => Promise<Action>;
  commands?: CommandSpec[];
}

export type Run = (load: () => Promise<Action>, input: Record<string, unknown>) => Promise<void>;

export function option(flags: string, description: string, parse?: (text: string, before: never) => unknown): Option {
  const made = new Option(flags, description);
  return parse ? made.argParser((text, before) => parse(text, before as never)) : made;
}

export const json = option('--json', 'print only JSON');

export function addCommand(parent: Command, spec: CommandSpec, run: Run): void {
  const command = parent
    .command(spec.name)
    .summary(spec.summary)
    .description([`${spec.summary}.`, spec.details].filter(Boolean).join(' '))
    .addHelpText('after', `\nExamples:\n${spec.examples.map((line) => `  $ ${line}`).join('\n')}`);
  for (const argument of spec.arguments ?? []) command.addArgument(argument);
  for (const flag of spec.options ?? []) command.addOption(flag);
  for (const child of spec.commands ?? []) addCommand(command, child, run);
  if (spec.takesAgentArgs) command.allowExcessArguments().usage(`${command.usage()} [-- agent arguments]`);
  const { load } = spec;
  if (load) command.action(() => run(load, inputOf(command, spec)));
}

function inputOf(command: Command, spec: CommandSpec): Record<string, unknown> {
  const names = command.registeredArguments.map((argument) => argument.name());
  const named = (values: unknown[]): object => Object.fromEntries(names.map((name, index) => [name, values[index]]));
  if (!spec.takesAgentArgs) return { ...command.opts(), ...named(command.processedArgs) };

  // Commander joins the words before and after `--`. The parent still has them apart.
  const words = command.parent?.args ?? [];
  const agentArgs = words.includes('--') ? words.slice(words.indexOf('--') + 1) : [];
  const own = command.args.slice(0, command.args.length - agentArgs.length);
  if (own.length > names.length) {
    command.error(`error: unexpected argument '${own[names.length]}'. Put text that has spaces in quotes.`);
  }
  return { ...command.opts(), ...named(own), ...(agentArgs.length > 0 && { agentArgs }) };
}
