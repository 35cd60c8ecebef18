export { folderBytes, removeFolder } from './disk.ts';
export { diagnoseRepository } from './project/diagnose.ts';
export { createRepository, openRepository } from './repository.ts';
export type * from './workspace.ts';
