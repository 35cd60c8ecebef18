import { readFileSync } from 'node:fs';
import type { Command, Option } from 'commander';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { createProgram } from './program.ts';

const root = new URL('../../../../', import.meta.url);

function everyCommand(command: Command): Command[] {
  return command.commands.flatMap((child) => [child, ...everyCommand(child)]);
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}

function examplesOf(command: Command): string[] {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return [...help.matchAll(/^ {2}\$ (.*)$/gm)].map((match) => match[1]);
}

/** Resolves to the input that the action would get, or to what was printed about the usage. */
async function parse(line: string) {
  const result = { input: undefined, action: undefined, error: '' };
  const program = createProgram(async (load, input) => {
    Object.assign(result, { input, action: await load() });
  });
  for (const command of [program, ...everyCommand(program)]) {
    command.configureOutput({ writeErr: (text) => (result.error += text) });
  }
  await program.parseAsync(split(line).slice(1), { from: 'user' }).catch((error) => (result.error ||= error.message));
  return result;
}

const commands = everyCommand(createProgram(async () => {}));

describe('help', () => {
  test.each(commands.map((command) => [pathOf(command), command]))(
    '%s has examples that parse',
    async (path, command) => {
      const examples = examplesOf(command);
      expect(examples).not.toEqual([]);
      for (const example of examples) {
        expect(example.startsWith(path)).toBe(true);
        expect(await parse(example)).toMatchObject({ error: '', action: expect.any(Function) });
      }
    },
  );

  test.each(['ralph', 'ralph-prd'])('every command in the %s skill parses', async (skill) => {
    const text = readFileSync(new URL(`assets/skills/${skill}/SKILL.md`, root), 'utf8');
    const lines = [...text.matchAll(/`(ralphd [^`]+)`|^ *(ralphd (?:run|plan|loop) .*)$/gm)].map(
      (match) => match[1] ?? match[2],
    );
    expect(lines.length).toBeGreaterThan(5);
    for (const line of lines) expect([line, (await parse(line.replace(' ID ', ' 1 '))).error]).toEqual([line, '']);
  });
});

describe('usage', () => {
  test.each(['--max-iterations=3', '--max-iterations 3', '-n 3', '-n3'])(
    '%s is a limit, never the outcome',
    async (flag) => {
      expect((await parse(`ralphd run "Tidy up" ${flag}`)).input).toMatchObject({
        outcome: 'Tidy up',
        maxIterations: 3,
      });
    },
  );

  test.each([
    ['ralphd run x --max-iteration 3', 'Did you mean --max-iterations?'],
    ['ralphd loop mrege', 'Did you mean merge?'],
    ['ralphd run fix the tests', 'in quotes'],
    ['ralphd run x -n 3x', 'whole number'],
    ['ralphd run x -n 0', 'whole number'],
    ['ralphd run x -n -1', 'whole number'],
    ['ralphd run x -n 1e3', 'whole number'],
    ['ralphd run x --parallel 1.5', 'whole number'],
    ['ralphd run x --max-budget-usd 1,50', 'amount above 0'],
    ['ralphd run x --max-budget-usd 0', 'amount above 0'],
    ['ralphd run x --model --once', 'the value is missing'],
    ['ralphd run x --check ""', 'must not be empty'],
    ['ralphd run x --fallback codex,gemni', 'Allowed choices'],
    ['ralphd run x --once -n 4', 'cannot be used with'],
    ['ralphd run --tasks --prompt-file P.md', 'cannot be used with'],
    ['ralphd judgment answer four yes', 'whole number'],
  ])('%s is refused', async (line, why) => {
    expect(await parse(line)).toMatchObject({ input: undefined, error: expect.stringContaining(why) });
  });

  test('what follows -- goes to the agent, and is never the outcome', async () => {
    expect((await parse('ralphd run --tasks -- --json two -- x')).input).toEqual(
      expect.objectContaining({ outcome: undefined, tasks: true, agentArgs: ['--json', 'two', '--', 'x'] }),
    );
    expect((await parse('ralphd run Tidy -- -v')).input).toMatchObject({ outcome: 'Tidy', agentArgs: ['-v'] });
    expect((await parse('ralphd loop set -- -v')).input).toMatchObject({ loop: undefined, agentArgs: ['-v'] });
  });

  test("a flag after plan's subcommand is the subcommand's", async () => {
    expect((await parse('ralphd plan show --json')).input).toEqual({ json: true });
  });
});

test('docs/commands.md is up to date', async () => {
  const cell = (text: string) => text.replaceAll('|', '\\|').replaceAll('<', '&lt;');
  const row = (name: string, { description, argChoices }: Pick<Option, 'description' | 'argChoices'>) =>
    `| \`${name}\` | ${cell(description)}${argChoices ? ` (${argChoices.map((choice) => `\`${choice}\``).join(', ')})` : ''} |`;
  const table = (rows: string[]) =>
    rows.length > 0 ? [['| Argument or flag | Meaning |', '| --- | --- |', ...rows].join('\n')] : [];
  const runFlags = commands[0].options;

  const sections = commands.flatMap((command) => {
    const shared =
      command === commands[0] ? [] : command.options.filter((flag) => flag.helpGroupHeading && runFlags.includes(flag));
    const isGroup = command.commands.length > 0 && command.options.length === 0;
    return [
      `${command.parent?.parent ? '###' : '##'} ${pathOf(command)}`,
      command.description(),
      ...(isGroup
        ? []
        : [['```sh', `# ${pathOf(command)} ${command.usage()}`, ...examplesOf(command), '```'].join('\n')]),
      ...table([
        ...command.registeredArguments.map((argument) => row(argument.name(), argument)),
        ...command.options.filter((flag) => !shared.includes(flag)).map((flag) => row(flag.flags, flag)),
      ]),
      ...(shared.length > 0
        ? [`As in [\`run\`](#ralphd-run): ${shared.map((flag) => `\`${flag.long}\``).join(', ')}.`]
        : []),
    ];
  });

  const introduction = `# Commands

<!-- Generated from apps/cli/src/program. Update it with: npx vitest run apps/cli/src/program --update -->

A command that needs the daemon starts it. A flag that is left out leaves the choice to the project's settings. A time
has a unit, such as \`90s\`, \`20m\` or \`8h\`. With \`--json\`, stdout holds only JSON and a list is a bare array. Errors go
to stderr.

| Exit code | Meaning |
| --- | --- |
| 0 | done; for a loop, complete and green (or unchecked, where there is no check), or stopped by you |
| 1 | the loop ended with work left, or the daemon failed |
| 2, 3 | with \`--no-wait\`: the loop is blocked; a judgment is open |
| 4 | preflight or the sandbox failed |
| 5 | with \`--no-wait\`: the agent's login was refused |
| 64 | bad usage, a bad input file, or a request that was refused |
| 130 | interrupted |
| 141 | the output's reader went away; a followed loop keeps running |

\`service\` is tested only against stand-ins for \`systemctl\` and \`launchctl\`.`;
  await expect(`${[introduction, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../../../docs/commands.md');
});
