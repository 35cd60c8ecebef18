// Drives the built product as a user does. Nothing here belongs to one test runner.
export * from './first-load.ts';
export * from './processes.ts';
export * from './projects.ts';
export * from './ralphd.ts';
export * from './script-agent.ts';
export * from './until.ts';
