export { failingTests } from './failing-tests.ts';
export { failureExcerpt } from './failure-excerpt.ts';
