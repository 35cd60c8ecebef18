import { dirname, join } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { SessionRequest } from '../adapter.ts';
import { readConfigFile } from '../launch/config-file.ts';
import { chooseEffort } from '../launch/model.ts';
import { authMethod } from './account.ts';

const Section = z.looseObject({}).optional();
const SystemSettings = z.looseObject({
  general: Section,
  privacy: Section,
  modelConfigs: Section,
  security: z.looseObject({ auth: Section }).optional(),
});

const thinkingBudgets = { low: 1024, medium: -1, high: 8192 };

/**
 * Gemini has no flags for these, so they go into the layer that outranks the user's and the project's settings.
 * What an administrator has put into that layer is kept.
 */
export function sessionSettings(
  request: SessionRequest,
  model: string | null,
  path: string,
): { env: Environment; content: string } {
  const systemFolder = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
  const systemPath = request.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder, 'settings.json');
  const system = readConfigFile(systemPath, parse, SystemSettings) ?? {};
  const settings = {
    ...system,
    // Retries show only on stderr, so a long run of them would look like a hang. The loop backs off instead.
    general: { maxAttempts: 3, enableAutoUpdate: false, enableAutoUpdateNotification: false, ...system.general },
    privacy: { usageStatisticsEnabled: false, ...system.privacy },
    // So that a key in the project's .env can't change who pays.
    security: { ...system.security, auth: { selectedType: authMethod(request), ...system.security?.auth } },
    modelConfigs: { ...thinkingSettings(request, model), ...system.modelConfigs },
  };
  return {
    content: JSON.stringify(settings, null, 2),
    env: {
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: path,
      GEMINI_CLI_SYSTEM_DEFAULTS_PATH:
        request.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemPath), 'system-defaults.json'),
    },
  };
}

/** Gemini 2.5 takes a budget, which a Pro model needs to be at least 128. Gemini 3 takes a level. */
function thinkingSettings(request: SessionRequest, model: string | null): object {
  const effort = chooseEffort(request);
  if (!effort) return {};
  const leastBudget = model?.includes('flash') ? 0 : 128;
  const override = (family: string, thinkingConfig: object): object => ({
    match: { model: family },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  });
  return {
    customOverrides: [
      override('chat-base-2.5', { thinkingBudget: request.thinking === false ? leastBudget : thinkingBudgets[effort] }),
      override('chat-base-3', { thinkingLevel: effort === 'low' ? 'LOW' : 'HIGH' }),
    ],
  };
}
