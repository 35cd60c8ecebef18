export { activityOf } from './activity-of.ts';
export { readableEntry } from './readable-entry.ts';
