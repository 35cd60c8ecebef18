import { plainText } from '../activity/plain-text.ts';

const limits = { names: 5_000, line: 500 };

/** Each runner's line for a failed test. The groups make up its name. */
const failureLines: Record<string, RegExp> = {
  tap: /^not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)/,
  nodeSpec: /^✖ (.+) \([\d.]+m?s\)$/,
  vitest: /^FAIL {2}(.+?)(?: \[ .* \])?$/,
  jest: /^● (?!Console$|Test suite failed|Validation |Deprecation )(.+)/,
  bun: /^(?:\(fail\)|✗) (.+?)(?: \[[\d.]+m?s\])?$/,
  playwright: /^\d+\) (\[.+?\] › )?(\S+?):\d+:\d+( › .+?)[ ─]*$/,
  pytest: /^(?:FAILED|ERROR) (\S+\.py(?:::[^\s[]+(?:\[.*?\])?)?)(?: - .*)?$/,
  unittest: /^(?:FAIL|ERROR): (\w+ \([\w.]+\))/,
  go: /^--- FAIL: (\S+)/,
  goBuild: /^FAIL\t(\S+ \[(?:build|setup) failed\])/,
  cargo: /^test (.+?)(?: \(line \d+\))? \.\.\. FAILED$/,
  cargoQuiet: /^---- (.+?)(?: \(line \d+\))? stdout ----$/,
};
const patterns = Object.values(failureLines);

/** The tests that a runner's output names as failed. A name stays the same from run to run and from lane to lane. */
export function failingTests(output: string): string[] {
  const text = plainText(output);
  const names = new Set(mochaFailures(text));
  let jestFile = '';
  for (const whole of text.split('\n')) {
    if (names.size >= limits.names) break;
    const line = whole.trim().slice(0, limits.line);
    jestFile = /^FAIL (\S+)/.exec(line)?.[1] ?? jestFile;
    if (line === '● Test suite failed to run') names.add(jestFile);
    const groups = patterns.find((pattern) => pattern.test(line))?.exec(line);
    if (groups) names.add(withoutFolders(groups.slice(1).join('')));
  }
  return [...names];
}

/** Mocha numbers its failures after the count, with each title on a line of its own and a colon after the last. */
function mochaFailures(text: string): string[] {
  const start = text.search(/^ {2}\d+ failing$/m);
  if (start < 0) return [];
  const failures = [...text.slice(start).matchAll(/^ {2}\d+\) ((?:.+\n {5}){0,20}?.+):$/gm)];
  return failures.slice(0, limits.names).map(([, titles = '']) => titles.replace(/\n +/g, ' › ').slice(0, limits.line));
}

/** node:test names a file that fails as a whole by its absolute path, which differs between lanes. */
function withoutFolders(name: string): string {
  return name.replace(/^\/.*\/(?=[^/]+\.[cm]?[jt]sx?$)/, '');
}
