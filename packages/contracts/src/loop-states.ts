import type { LoopState } from './views.ts';

export const endedStates = ['complete', 'incomplete', 'stopped'] as const satisfies LoopState[];

export function hasEnded(state: LoopState): boolean {
  return (endedStates as readonly LoopState[]).includes(state);
}
