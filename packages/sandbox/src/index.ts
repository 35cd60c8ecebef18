export type * from './launcher.ts';
export { createLaunchers } from './launchers.ts';
