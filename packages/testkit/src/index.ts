export * from './bundle-entry.ts';
export * from './devin-stand-in.ts';
export * from './real-agents.ts';
export * from './repository.ts';
export * from './scratch.ts';
export type { ModelRequest, Script, ScriptedFailure, Step } from './scripted-model/script.ts';
export * from './scripted-model/server.ts';
export { type Dice, seededDice } from './seeded.ts';
