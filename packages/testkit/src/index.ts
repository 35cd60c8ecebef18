export * from './bundle-entry.ts';
export * from './repository.ts';
export * from './scratch.ts';
