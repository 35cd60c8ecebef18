import type { Check, CheckResult, Settings, Verification } from '@ralphd/contracts';

export const ownCheckName = "the task's own";
export const pagesCheckName = 'pages';

/** What a loop knows of one check. A loop's checks only ever tighten. */
export interface CheckRecord extends Check {
  predatesLoop: boolean;
  /** Its latest result on the branch. Null until the baseline or a landing has run it. */
  last: CheckResult | null;
}

/** The checks that settings name. Null leaves them to discovery. */
export function configuredChecks({ checks }: Settings): Check[] | null {
  if (checks === undefined) return null;
  const named = checks.map((check): Check => {
    const { command, name = command, formats = false } = typeof check === 'string' ? { command: check } : check;
    return { name, command, formats };
  });
  return [...new Map(named.map((check) => [check.name, check])).values()];
}

export function isRed({ status }: CheckResult): boolean {
  return status === 'failed' || status === 'could-not-run';
}

/** A check that is red on the branch doesn't block a landing, unless the work adds a failure of its own. */
export function isTolerated(result: CheckResult, record: CheckRecord | undefined): boolean {
  const before = record?.last;
  if (!before || !isRed(before) || !isRed(result)) return false;
  if (result.status === 'could-not-run') return before.status === 'could-not-run';
  // A suite that named its failures and now names none has broken outright.
  if (result.failingTests.length === 0) return before.failingTests.length === 0;
  // With no names before, the suite didn't get as far as running: these failures aren't known to be new.
  if (before.failingTests.length === 0) return true;
  const known = new Set(before.failingTests);
  const loadingNow = before.failingTests.filter((name) => wholeFile.test(name) && !result.failingTests.includes(name));
  return result.failingTests.every((name) => known.has(name) || loadingNow.some((file) => mayBeIn(file, name)));
}

/** A file that doesn't load, such as a spec for code not yet written, fails as a whole and hides its tests' names. */
const wholeFile = /^\S+\.(?:[cm]?[jt]sx?|py)$|\[build failed\]$|\(unittest\.loader\./;

/** Some runners begin a test's name with its file. */
function mayBeIn(file: string, test: string): boolean {
  return test.startsWith(file) || !/^\S+\.(?:[cm]?[jt]sx?|py)\b/.test(test);
}

export function verificationOf(results: CheckResult[]): Verification {
  if (results.some(isRed)) return 'unverified';
  return results.some(({ status }) => status === 'passed') ? 'verified' : 'unchecked';
}

/** What is known of a loop's head. Null also where the settings have named other checks since it was checked. */
export function headVerification(loop: {
  settings: Settings;
  checks: CheckRecord[];
  verification: Verification | null;
}): Verification | null {
  const named = configuredChecks(loop.settings);
  if (named === null) return loop.verification;
  const isIn = (checks: Check[], { command }: Check): boolean => checks.some((check) => check.command === command);
  const isCurrent =
    named.every((check) => isIn(loop.checks, check)) &&
    loop.checks.every((check) => check.name === pagesCheckName || isIn(named, check));
  return isCurrent ? loop.verification : null;
}

/** The records once these results are the branch's. A check that the project gained is added. */
export function ratchet(records: CheckRecord[], checks: Check[], results: CheckResult[]): CheckRecord[] {
  return results.map((last) => {
    const record = records.find(({ name }) => name === last.name);
    const formats = checks.find(({ name }) => name === last.name)?.formats ?? false;
    return { name: last.name, command: last.command, formats, predatesLoop: record?.predatesLoop ?? false, last };
  });
}

export function resultOf(check: Check, fields: Partial<CheckResult> & Pick<CheckResult, 'status'>): CheckResult {
  const { name, command } = check;
  return {
    name,
    command,
    flaky: false,
    cached: false,
    tolerated: false,
    durationMs: 0,
    excerpt: '',
    failingTests: [],
    logId: null,
    ...fields,
  };
}
