import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { scratchFolder, writeFiles } from './scratch.ts';

export type RealAgent = 'claude' | 'codex' | 'gemini';

interface Recipe {
  env: Record<string, string>;
  files: Record<string, string>;
}

const madeUpKey = 'made-up-key';

/** Each CLI gives up on a failing request as early as its settings allow, bar Claude Code, whose retries are events. */
const recipes: Record<RealAgent, (modelUrl: string) => Recipe> = {
  claude: (modelUrl) => ({
    env: { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: madeUpKey, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    files: {},
  }),
  codex: (modelUrl) => ({
    env: { CODEX_API_KEY: madeUpKey },
    files: {
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
    },
  }),
  gemini: (modelUrl) => ({
    env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: madeUpKey },
    files: {
      '.gemini/settings.json': JSON.stringify({
        model: { name: 'gemini-2.5-pro' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { maxAttempts: 1, enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    },
  }),
};

/**
 * The whole environment of a user who has the real CLIs on PATH, and one of them pointed at a scripted model.
 * Nothing of this machine's is in it. For several agents, give each call the same `home` and merge the results.
 */
export function realAgentEnvironment(
  agent: RealAgent,
  modelUrl: string,
  home = scratchFolder(),
): Record<string, string> {
  const { env, files } = recipes[agent](modelUrl);
  mkdirSync(home, { recursive: true });
  writeFiles(home, files);
  const manifest = createRequire(import.meta.url).resolve('@openai/codex/package.json');
  const path = [join(manifest, '../../../.bin'), dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'];
  return { HOME: home, PATH: path.join(':'), TMPDIR: scratchFolder(), LANG: 'C.UTF-8', ...env };
}
