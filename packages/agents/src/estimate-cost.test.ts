import { expect, test } from 'vitest';
import { estimateCost } from './index.ts';
import defaultModels from './launch/default-models.json' with { type: 'json' };

const tokens = { input: 1_000_000, output: 100_000, cacheRead: 2_000_000, cacheWrite: 0 };

test('prices a long session at the rates of ordinary requests', async () => {
  expect(await estimateCost('gemini-2.5-pro', 'gemini', tokens)).toBeCloseTo(1.25 + 0.1 * 10 + 2 * 0.125, 2);
});

test('knows the default models of the agents that report only tokens', async () => {
  for (const agent of ['codex', 'gemini']) {
    for (const model of Object.values(defaultModels[agent])) {
      expect(await estimateCost(model, agent, tokens), model).toBeGreaterThan(0);
    }
  }
});

test('prices any mix of tokens', async () => {
  const mix = { input: 0, output: 7, cacheRead: 333_334, cacheWrite: 100_001 };
  expect(await estimateCost('claude-sonnet-4-5', 'claude', mix)).toBeCloseTo(0.1 + 0.375, 2);
  expect(await estimateCost('gpt-5.5', 'codex', mix)).toBeGreaterThan(0);
});

test('has no price for an unknown model', async () => {
  expect(await estimateCost('home-made', 'codex', tokens)).toBeNull();
  expect(await estimateCost(null, 'codex', tokens)).toBeNull();
});
