import { posix } from 'node:path';
import { parse } from 'shell-quote';

const separators = new Set(['&&', '||', ';', ';;', '|', '|&', '&', '(', ')']);

/** Words that only lead up to the program that does the work. */
const wrappers = new Set(
  'if then else do while ! { env cross-env exec command time timeout nice npx bunx c8 nyc dotenv xvfb-run'.split(' '),
);
const wrapperPairs = /^(?:(?:uv|poetry|pipenv|pdm|hatch|coverage) run|(?:bundle|npm|pnpm|yarn) exec)$/;

/** The simple commands of a shell script, each as its program and arguments. */
export function commandsOf(script: string): string[][] {
  const commands: string[][] = [];
  for (const line of script.replaceAll('\\\n', ' ').split('\n')) {
    commands.push([]);
    // The parser throws on some forms of `${…}`, and no variable's value is known here anyway.
    for (const token of parse(line.replaceAll('${', '$'), (name) => `$${name}`)) {
      if (typeof token === 'string') commands.at(-1)?.push(token);
      else if ('pattern' in token) commands.at(-1)?.push(token.pattern);
      else if ('op' in token && separators.has(token.op)) commands.push([]);
    }
  }
  return commands.map(unwrapped).filter((words) => words.length > 0);
}

/** The arguments that aren't flags or the values of the flags in `valued`. */
export function operands(args: string[], valued: string[]): string[] {
  return args.filter((arg, index) => !arg.startsWith('-') && !valued.includes(args[index - 1] ?? ''));
}

export function flagValue(args: string[], flags: string[]): string | undefined {
  const words = args.flatMap((arg) => (arg.startsWith('--') ? arg.split('=') : arg));
  return words.find((_, index) => flags.includes(words[index - 1] ?? ''));
}

/** A path from the project's folder. A leading variable, as in `$ROOT/check.sh`, is taken to mean `folder`. */
export function pathFrom(folder: string, path: string): string {
  return posix.isAbsolute(path) ? path : posix.join(folder, path.replace(/^\$\w+\//, ''));
}

function unwrapped(words: string[]): string[] {
  let start = 0;
  for (let word = words[0]; word !== undefined; word = words[start]) {
    const isSetting = /^\w+=/.test(word) || (start > 0 && /^-|^\d+[smh]?$|^\.env/.test(word));
    if (wrapperPairs.test(`${word} ${words[start + 1]}`)) start += 2;
    else if (isSetting || wrappers.has(word)) start += 1;
    else break;
  }
  return words.slice(start);
}
