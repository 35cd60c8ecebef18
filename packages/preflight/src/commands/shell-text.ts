/** The simple commands of a shell line, each as its words, without leading `NAME=value` words or wrappers. */
export function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [word] of line.matchAll(/(?:"[^"]*"|'[^']*'|\d?>&\d|[^\s;&|()"'])+|[;&|()\n]+/g)) {
    const current = commands.at(-1) ?? [];
    if (/^[;&|()\n]/.test(word)) commands.push([]);
    else if (current.length > 0 || !/^(\w+=.*|cross-env|env|exec)$/s.test(word)) current.push(word);
  }
  return commands.filter((words) => words.length > 0);
}

/** Whether a script does nothing but print and exit, as the one that `npm init` writes. */
export function isPlaceholder(line: string): boolean {
  return simpleCommands(line).every(([program = '']) => ['echo', 'printf', 'true', ':', 'exit'].includes(program));
}

const packageRunners = /^(npx|bunx|pnpx|npm|pnpm|yarn|bun|exec|dlx|x|run|dotenv|-.*)$/;

/** The programs that a line calls, seen through `npx` and its like. */
export function calledPrograms(line: string): string[] {
  return simpleCommands(line).flatMap((words) => {
    const wrapped = words[0] === 'dotenv' ? words.slice(words.indexOf('--') + 1) : words;
    return wrapped.find((word) => !packageRunners.test(word))?.replace(/^.*\/|@[^/]*$/g, '') ?? [];
  });
}

export function quote(word: string): string {
  return /^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
