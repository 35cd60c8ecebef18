import { plural } from '../text.ts';
import { isRunnerSettings, newlyLeftOut } from './runner-settings.ts';
import { listed } from './sentences.ts';
import { type Census, censusOf, mayHoldTests } from './test-census.ts';
import type { Versions } from './versions.ts';

const filesAtOnce = 16;

/** Says how the work removes or skips tests. Counts are net across files, so a move or a rename is free. */
export async function lostTests(versions: Versions): Promise<string[]> {
  const paths = [...versions.changed.keys()].filter(
    (path) => !/(?:^|\/)(?:node_modules|vendor)\//.test(path) && (mayHoldTests(path) || isRunnerSettings(path)),
  );
  const files: { path: string; before: Census; after: Census }[] = [];
  const exclusions: string[] = [];
  for (let start = 0; start < paths.length; start += filesAtOnce) {
    const batch = paths.slice(start, start + filesAtOnce);
    const read = await Promise.all(
      batch.map((path) => Promise.all([path, versions.before(path), versions.after(path)])),
    );
    for (const [path, before, after] of read) {
      files.push({ path, before: censusOf(path, before), after: censusOf(path, after) });
      const leftOut = newlyLeftOut(path, before, after);
      if (leftOut.length > 0) exclusions.push(`It leaves tests out in ${path}: ${listed(leftOut)}.`);
    }
  }

  const gain = (what: keyof Census): number =>
    files.reduce((sum, file) => sum + file.after[what] - file.before[what], 0);
  const where = (what: keyof Census, sign: 1 | -1): string =>
    listed(files.filter((file) => Math.sign(file.after[what] - file.before[what]) === sign).map((file) => file.path));
  const sentences: string[] = [];
  if (gain('tests') < 0) sentences.push(`It removes ${plural(-gain('tests'), 'test')} from ${where('tests', -1)}.`);
  const lostAssertions = -Math.max(gain('bareAssertions'), gain('assertions'));
  if (lostAssertions > 0) {
    sentences.push(`It removes ${plural(lostAssertions, 'assertion')} from ${where('bareAssertions', -1)}.`);
  }
  if (gain('hollow') > Math.max(gain('tests'), 0)) sentences.push(`It empties tests in ${where('hollow', 1)}.`);
  // Fewer assertions are an edit. None at all, with none moved elsewhere, are the end of those tests.
  const toothless = files.filter(
    ({ before, after }) => before.assertions > 0 && after.assertions === 0 && after.tests > after.hollow,
  );
  if (toothless.length > 0 && files.every(({ before, after }) => after.assertions <= before.assertions)) {
    sentences.push(`It leaves the tests in ${listed(toothless.map(({ path }) => path))} with no assertion.`);
  }
  if (gain('skips') > 0) sentences.push(`It skips tests in ${where('skips', 1)}.`);
  return [...sentences, ...exclusions];
}
