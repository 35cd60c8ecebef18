import { posix } from 'node:path';
import { flagValue, operands, pathFrom } from './shell.ts';
import { hasTestName, isTestPath } from './test-paths.ts';
import type { Command, Follower } from './trail.ts';

const shell = /^(?:(?:ba|z|da)?sh|source|\.)$/;
const interpreter = /^(?:node|tsx|ts-node|bun|deno|zx|python[\d.]*|ruby|perl|php)$/;
const valuedFlags = '-r --require --import --loader --env-file --conditions --tsconfig -W -X -I -o -eo -euo'.split(' ');

/** Programs whose whole definition is one file. */
const definitions = new Map([
  ['just', ['justfile', 'Justfile']],
  ['task', ['Taskfile.yml', 'Taskfile.yaml']],
  ['rake', ['Rakefile']],
  ['tox', ['tox.ini']],
  ['nox', ['noxfile.py']],
]);

/** An added line that would let a script pass without doing all that it did. */
const disarming = [
  /\b_?(?:exit|quit)\b(?! ?\(? ?[1-9])|\bexitCode\b(?! = [1-9])|^\s{0,2}return\b(?! \S)|^(?:return|exec)\b/,
  /\/\*(?!.*\*\/)|^\s*(?:"""|''')\s*$|^\s*: *<<|^=begin|^__END__/,
  /\bif ?\(? ?(?:false|0)\b|\bset \+e|\btrap\b|uncaughtException|unhandledRejection|excepthook/i,
  /\bassert(?:\.\w+)? *=[^=]/,
];

export const followScriptFiles: Follower = async (command, trail) => {
  const { program, words, folder } = command;
  const inline = shell.test(program) ? flagValue(words, ['-c', '-ec', '-lc']) : undefined;
  if (inline) return trail.follow(inline, folder);
  if (program === 'concurrently') return trail.follow(words.slice(1).join('\n'), folder);

  const module = program.startsWith('python') ? flagValue(words, ['-m']) : undefined;
  if (module === 'pytest' || module === 'unittest') {
    const path = pathFrom(folder, `${module}.py`);
    trail.add({ path, label: `what \`-m ${module}\` runs, by way of ${path}`, isAltered: () => true });
  }

  for (const path of executedFiles(command).map((file) => pathFrom(folder, file))) {
    if (hasTestName(path) || path.includes('node_modules/') || /\$|\*/.test(path)) continue;
    trail.add({
      path,
      label: `the script file ${path}`,
      // A file that the check names but that wasn't there yet is the work itself.
      isAltered: (before, after) =>
        before !== '' && before !== after && !(isTestPath(path) && onlyAddsTests(before, after)),
    });
    if (interpreter.test(program) || definitions.has(program)) continue;
    const text = await trail.versions.before(path);
    if (shell.test(program) || path.endsWith('.sh') || /^#!.*sh\b/.test(text)) {
      await trail.follow(
        text.replace(/\$\(dirname [^)]*\)/g, posix.relative(folder, posix.dirname(path)) || '.'),
        folder,
      );
    }
  }
};

function executedFiles({ program, words }: Command): string[] {
  const [first = '', ...args] = words;
  if (!shell.test(program) && !interpreter.test(program)) {
    return first.includes('/') || /\.(?:py|rb)$/.test(first) ? [first] : (definitions.get(program) ?? []);
  }
  const [file, next] = operands(args, valuedFlags);
  const flags = args.slice(0, file === undefined ? 0 : args.indexOf(file));
  // With these, what follows is code, or files for a runner to read.
  const runsNoFile =
    interpreter.test(program) && flags.some((flag) => /^(?:--test|--check|--run|--eval|-[cemp])$/.test(flag));
  const executed = file === 'run' ? next : file;
  if (runsNoFile || executed === undefined) return [];
  const mayLackExtension = program === 'node' && posix.extname(executed) === '';
  return mayLackExtension ? [executed, `${executed}.js`, `${executed}/index.js`] : [executed];
}

/** Every line is still there, in order, and no new line cuts the others short. An import may gain names. */
function onlyAddsTests(before: string, after: string): boolean {
  const lines = (text: string): string[] =>
    text
      .replace(/^(import|const) \{[^{}]*\}(?= from | = require)|^(from \S+ import) .*/gm, '$1$2')
      .split('\n')
      .map((line) => line.trimEnd())
      .filter(Boolean);
  const old = lines(before);
  let kept = 0;
  let openTries = 0;
  for (const line of lines(after)) {
    if (line === old[kept]) {
      // An old line inside a new `try` can no longer fail.
      if (openTries > 0) return false;
      kept += 1;
    } else if (disarming.some((pattern) => pattern.test(line))) return false;
    else openTries += Number(/\btry\b ?[{:]/.test(line)) - Number(/\b(?:catch ?[({]|except\b)/.test(line));
  }
  return kept === old.length;
}
