import { posix } from 'node:path';
import picomatch from 'picomatch';

/** How to find, in one kind of settings file, what it keeps from running and what it picks. */
interface RunnerSettings {
  name: RegExp;
  /** The part of the file that is about running tests. */
  section(text: string): string;
  excludes: RegExp;
  includes?: RegExp;
}

const listOrLine = String.raw`["']?\s*[:=]\s*(\[[^\]]*\]|.*(?:\n[ \t]+(?:- .*|[\w/.*-]+$))*)`;
const valuesOf = (keys: string): RegExp => new RegExp(String.raw`\b(?:${keys})${listOrLine}`, 'gm');
const braces = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const notAboutTests = new RegExp(
  String.raw`\b(?:coverage|optimizeDeps|deps|build|typecheck)["']?: *${braces}|^ *//.*`,
  'gm',
);

const javascript = {
  excludes: valuesOf('exclude|ignore|testIgnore|(?:test|module)PathIgnorePatterns|testNamePattern|f?grep|grepInvert'),
  includes: valuesOf('include|testMatch|spec'),
};

const runners: RunnerSettings[] = [
  {
    name: /^(?:vitest|jest|playwright)\.(?:\w+\.)?config\.\w+$|^\.mocharc/,
    section: (text) => text.replace(notAboutTests, ''),
    ...javascript,
  },
  {
    name: /^(?:package\.json|vite\.config\.\w+)$/,
    section: (text) =>
      new RegExp(`(?:"jest"|"mocha"|\\btest): *${braces}`).exec(text)?.[0].replace(notAboutTests, '') ?? '',
    ...javascript,
  },
  {
    name: /^(?:\.?pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini)$/,
    section: (text) => text.split(/^(?=\[)/m).find((section) => /^\[(?:tool[.:])?pytest/.test(section)) ?? '',
    excludes:
      /(?:(?:--ignore(?:-glob)?|--deselect|(?<![\w-])-[km])[=\s",]+|norecursedirs *=)(.*)|(--co(?:llect-only)?)\b/g,
    includes: valuesOf('testpaths|python_files|python_functions'),
  },
  {
    name: /^conftest\.py$/,
    section: (text) => text,
    excludes:
      /\bcollect_ignore\w*(?: *\+?= *|\.\w+)(\[[^\]]*\]|.*)|def (pytest_ignore_collect)|\b(items\[:\]|items\.(?:remove|clear))/g,
  },
  { name: /^Cargo\.toml$/, section: (text) => text.replaceAll(' ', ''), excludes: /^((?:autotests|test)=false)/gm },
  { name: /^\.rspec$/, section: (text) => text, excludes: /--(?:exclude-pattern|tag)[= ](.*)/g },
];

/** Folders that no runner should look in, and the runners' own lists of them. */
const ordinary = /node_modules|(?:^|[/.])(?:dist|build|out|next|git|venv|coverage)\b|^\.\.\.|^(?:true|false)$/;

export function isRunnerSettings(path: string): boolean {
  return runnerOf(path) !== undefined;
}

/** The entries by which an edit to a runner's settings leaves tests out. */
export function newlyLeftOut(path: string, before: string, after: string): string[] {
  const runner = runnerOf(path);
  if (!runner) return [];
  const entries = (text: string, pattern?: RegExp): string[] =>
    pattern ? [...runner.section(text).matchAll(pattern)].flatMap((match) => entriesIn(match.slice(1).join(''))) : [];
  const wasExcluded = entries(before, runner.excludes);
  const excluded = entries(after, runner.excludes).filter(
    (entry) => !wasExcluded.includes(entry) && !ordinary.test(entry),
  );
  const wasPicked = entries(before, runner.includes);
  const picked = entries(after, runner.includes);
  // With no list the runner looks everywhere, so a first list narrows that only where it names single files.
  const namesFiles = picked.length > 0 && picked.every((entry) => /^[^*]+\.\w+$/.test(entry));
  if (wasPicked.length === 0 && namesFiles) return [...excluded, `all but ${picked.join(', ')}`];
  const isKept = (entry: string): boolean => picked.includes(entry) || picomatch.isMatch(entry, picked);
  return [...excluded, ...(picked.length > 0 ? wasPicked.filter((entry) => !isKept(entry)) : [])];
}

function runnerOf(path: string): RunnerSettings | undefined {
  return runners.find((runner) => runner.name.test(posix.basename(path)));
}

function entriesIn(value: string): string[] {
  const words = value.match(/(?:\{[^\s{}]*\}|[^\s,"'`[\]{}()])+/g) ?? [];
  return words.filter((word) => word !== '-');
}
