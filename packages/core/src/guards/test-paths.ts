const testName = /(?:^|\/)test_[^/]*$|[._](?:test|spec|cy)\.[^/]+$|\w(?:Tests?|IT)\.(?:java|kt)$|\.bats$/;
const testPlace = /(?:^|\/)(?:tests?|specs?|e2e|__tests__)\/|(?:^|[/_-])tests?(?:-[^/]*)?\.\w+$/;

/** Named as runners expect a file of tests to be. */
export function hasTestName(path: string): boolean {
  return testName.test(path);
}

/** Also what is only likely to hold tests, such as `test.js` or anything in `tests/`. */
export function isTestPath(path: string): boolean {
  return hasTestName(path) || testPlace.test(path);
}
