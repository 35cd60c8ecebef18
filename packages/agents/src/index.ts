import type { AgentName } from '@ralphd/contracts';
import type { AgentAdapter } from './adapter.ts';
import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import { command } from './command.ts';
import { devin } from './devin.ts';
import { gemini } from './gemini/gemini.ts';

export type * from './adapter.ts';
export { estimateCost } from './estimate-cost.ts';
export { addTokens, noTokens } from './stream/tokens.ts';

/** In the order in which ralphd looks for one that is installed and logged in. */
export const adapters: Record<AgentName, AgentAdapter> = { claude, codex, gemini, devin, command };
