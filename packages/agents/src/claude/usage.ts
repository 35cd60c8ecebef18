import type { Tokens } from '@ralphd/contracts';
import type { SessionState } from '../adapter.ts';
import { addTokens, count, noTokens, subtractTokens } from '../stream/tokens.ts';
import type { ModelUsage, ResultEvent, Usage } from './events.ts';

export type Totals = Pick<SessionState, 'tokens' | 'costUsd'>;

/** Subagents interleave their messages, so more than the last one is remembered. */
const rememberedMessages = 256;

/** Keeps a run's totals: from its messages while it runs, and from its result once there is one. */
export class UsageMeter {
  private readonly messages = new Map<string, Tokens>();
  private settled: Totals = { tokens: noTokens, costUsd: null };

  constructor(
    private readonly totals: Totals,
    private readonly resumed?: Totals,
  ) {}

  /** Each block of a message repeats that message's usage. */
  addMessage(id: string | undefined, usage: Usage): void {
    const tokens = tokensOf(usage);
    const counted = (id && this.messages.get(id)) || noTokens;
    this.totals.tokens = addTokens(subtractTokens(this.totals.tokens, counted), tokens);
    if (id) this.messages.set(id, tokens);
    if (this.messages.size > 2 * rememberedMessages) {
      for (const old of [...this.messages.keys()].slice(0, rememberedMessages)) this.messages.delete(old);
    }
  }

  addResult(result: ResultEvent): void {
    const recent = Object.values(result.model_usage_since_last_result ?? {});
    this.settled = recent.length > 0 ? this.settledPlus(recent) : this.fromSessionTotals(result);
    Object.assign(this.totals, this.settled);
  }

  private settledPlus(models: ModelUsage[]): Totals {
    return {
      tokens: models.map(modelTokens).reduce(addTokens, this.settled.tokens),
      costUsd: models.reduce((sum, model) => sum + count(model.costUSD), this.settled.costUsd ?? 0),
    };
  }

  /** Older versions report only the session's totals, and the oldest start them again on a resume. */
  private fromSessionTotals({ usage, modelUsage, total_cost_usd: cost }: ResultEvent): Totals {
    const models = this.resumed ? [] : Object.values(modelUsage ?? {});
    const ofRun = usage ? tokensOf(usage) : this.totals.tokens;
    const before = this.resumed?.costUsd ?? 0;
    return {
      tokens: models.length > 0 ? models.map(modelTokens).reduce(addTokens) : ofRun,
      costUsd: typeof cost === 'number' ? count(cost >= before ? cost - before : cost) : null,
    };
  }
}

function tokensOf(usage: Usage): Tokens {
  return {
    input: count(usage.input_tokens),
    output: count(usage.output_tokens),
    cacheRead: count(usage.cache_read_input_tokens),
    cacheWrite: count(usage.cache_creation_input_tokens),
  };
}

function modelTokens(usage: ModelUsage): Tokens {
  return {
    input: count(usage.inputTokens),
    output: count(usage.outputTokens),
    cacheRead: count(usage.cacheReadInputTokens),
    cacheWrite: count(usage.cacheCreationInputTokens),
  };
}
