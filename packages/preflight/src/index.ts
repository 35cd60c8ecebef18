export { discoverCommands } from './commands/discover-commands.ts';
export type { ProjectCommands } from './commands/project-commands.ts';
export { findBrowser } from './host/find-browser.ts';
