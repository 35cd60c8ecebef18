import { type Makefile, parseMakefile, variablesIn } from './makefile.ts';
import { flagValue, operands, pathFrom } from './shell.ts';
import type { Follower, Trail } from './trail.ts';

/** In the order that make looks for them. */
const defaultNames = ['GNUmakefile', 'makefile', 'Makefile'];
/** These bear on every rule. */
const globalVariables = ['SHELL', '.SHELLFLAGS', 'MAKEFLAGS', '.DEFAULT_GOAL', 'PATH'];
const globalTargets = ['.IGNORE', '.ONESHELL'];

export const followMake: Follower = async ({ program, words, folder: start }, trail) => {
  if (program !== 'make' && program !== 'gmake') return;
  const folder = pathFrom(start, flagValue(words, ['-C', '--directory']) ?? '.');
  const named = flagValue(words, ['-f', '--file']);
  const files = await readMakefiles(named ? [named] : defaultNames, folder, trail);
  const makefiles = [...files.values()];
  const rules = makefiles.flatMap((makefile) => makefile.rules);
  const assigned = (name: string): string => makefiles.flatMap((file) => file.variables.get(name) ?? []).join(' ');
  const expand = (text: string, depth = 0): string =>
    text.replace(/\$[({]([\w.-]+)[)}]/g, (_, name: string) => {
      if (name === 'MAKE') return 'make';
      return depth < 4 ? expand(assigned(name), depth + 1) : '';
    });

  const goals = operands(words.slice(1), ['-C', '-f']).filter((word) => !/=|^\d+$/.test(word));
  const defaultGoal =
    assigned('.DEFAULT_GOAL') || rules.flatMap((rule) => rule.targets).find((name) => name[0] !== '.');
  const targets = new Set(goals.length > 0 ? goals : [defaultGoal ?? '']);
  const variables = new Set(globalVariables);
  // A set's iterator goes on to what is added meanwhile.
  for (const target of targets) {
    for (const { prerequisites, recipe } of rules.filter((rule) => rule.targets.includes(target))) {
      for (const name of expand(prerequisites.join(' ')).split(' ')) targets.add(name);
      for (const name of variablesIn([...prerequisites, ...recipe].join(' '))) variables.add(name);
      for (const line of recipe) await trail.follow(expand(line).replace(/^[@+-]+/, ''), folder);
    }
  }
  for (const name of variables) for (const inner of variablesIn(assigned(name))) variables.add(inner);

  const defined = [...targets].filter((target) => rules.some((rule) => rule.targets.includes(target)));
  if (defined.length === 0) return;
  for (const [path, before] of files) {
    if (!trail.versions.changed.has(path)) continue;
    const after = parseMakefile(await trail.versions.after(path));
    const altered = [
      ...[...defined, ...globalTargets]
        .filter((target) => ruleText(before, target) !== ruleText(after, target))
        .map((target) => `the \`${target}\` rule in ${path}`),
      ...[...variables]
        .filter((name) => !onlyGainsFiles(before.variables.get(name), after.variables.get(name)))
        .map((name) => `the \`${name}\` variable in ${path}`),
    ];
    if (before.includes.join() !== after.includes.join()) altered.push(`what ${path} includes`);
    for (const label of altered) trail.add({ path, label, isAltered: () => true });
  }
};

/** The makefile and all that it includes, by path. */
async function readMakefiles(names: string[], folder: string, trail: Trail): Promise<Map<string, Makefile>> {
  const paths = new Set<string>();
  const candidates = names.map((name) => pathFrom(folder, name));
  const texts = await Promise.all(candidates.map((path) => trail.versions.before(path)));
  const used = texts.findIndex((text) => text !== '');
  for (const [index, path] of candidates.entries()) {
    if (index === used) paths.add(path);
    if (index < used) trail.add({ path, label: `which makefile is read, by adding ${path}`, isAltered: () => true });
  }
  const files = new Map<string, Makefile>();
  for (const path of paths) {
    const makefile = parseMakefile(await trail.versions.before(path));
    files.set(path, makefile);
    for (const include of makefile.includes) paths.add(pathFrom(folder, include));
  }
  return files;
}

function ruleText({ rules }: Makefile, target: string): string {
  const own = rules.filter((rule) => rule.targets.includes(target));
  return JSON.stringify(own.map((rule) => [rule.prerequisites, rule.recipe]));
}

/** A list of sources or tests may grow. */
function onlyGainsFiles(before: string[] = [], after: string[] = []): boolean {
  const isFile = (word: string): boolean => /^\w[\w/.-]*\.\w+$/.test(word);
  const kept = before.some(isFile) ? after.filter((word) => before.includes(word) || !isFile(word)) : after;
  return kept.join(' ') === before.join(' ');
}
