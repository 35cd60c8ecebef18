import type { AgentName, Tokens } from '@ralphd/contracts';

const providers: Partial<Record<AgentName, string>> = { claude: 'anthropic', codex: 'openai', gemini: 'google' };

/** Vendors charge more for one very long request. A session's totals are of many shorter ones. */
const typicalRequest = 100_000;

/** Dollars at list prices, or null for an unknown model. The price list is big, so it loads on first use. */
export async function estimateCost(model: string | null, agent: AgentName, tokens: Tokens): Promise<number | null> {
  if (!model) return null;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const input = tokens.input + tokens.cacheRead + tokens.cacheWrite;
  const requests = Math.max(1, Math.ceil(input / typicalRequest));
  const usage = {
    input_tokens: input / requests,
    cache_read_tokens: Math.floor(tokens.cacheRead / requests),
    cache_write_tokens: Math.floor(tokens.cacheWrite / requests),
    output_tokens: tokens.output / requests,
  };
  const providerId = providers[agent];
  const price = (providerId && calcPrice(usage, model, { providerId })) || calcPrice(usage, model);
  return price ? price.total_price * requests : null;
}
