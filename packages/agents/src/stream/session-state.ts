import type { SessionState } from '../adapter.ts';
import { noTokens } from './tokens.ts';

export function newSessionState(): SessionState {
  return {
    sessionId: null,
    model: null,
    tokens: noTokens,
    costUsd: null,
    finalText: '',
    finished: false,
    doomed: false,
    denials: [],
  };
}
