import { expect, test } from 'vitest';
import { choiceIn, ralphEnvLayer } from './ralph-env.ts';

const file = `# Settings of the loop
RALPH_TOOL=gemini
RALPH_MODEL_CAPABILITY=high
RALPH_THINKING=true
RALPH_SWITCH_ON_EXHAUSTION=true
RALPH_MEMORY_MAX=4G
RALPH_LOOP_MAX_LOGS=7
RALPH_CODEX_COMMAND=/opt/codex
RALPH_CLAUDE_FLAGS="--permission-mode bypassPermissions --max-turns 9"
RALPH_DEVIN_MODEL_LOW=swe
`;

test.each([
  ['as written', file],
  ['with a BOM and CRLF', `\uFEFF${file.slice(file.indexOf('\n') + 1).replaceAll('\n', '\r\n')}`],
  ['with export, spaces and trailing comments', file.replace(/^(RALPH_\w+)=(.*)$/gm, 'export $1 = $2  # why')],
  [
    'in other letter case',
    file.replace('RALPH_TOOL=gemini', 'ralph_tool=Gemini').replaceAll('true', 'TRUE').replace('4G', '4g'),
  ],
])('every key counts %s', (_, text) => {
  expect(ralphEnvLayer(text)).toEqual({
    agent: 'gemini',
    tier: 'high',
    thinking: true,
    memoryMax: '4G',
    keepLogs: 7,
    fallback: ['devin', 'codex', 'claude'],
    agents: {
      codex: { command: '/opt/codex' },
      claude: { args: ['--max-turns', '9'] },
      devin: { models: { low: 'swe' } },
    },
  });
});

test('an empty value is the default, but an empty memory cap is none', () => {
  expect(ralphEnvLayer('RALPH_TOOL=\nRALPH_MEMORY_MAX=\nRALPH_SWITCH_ON_EXHAUSTION=false')).toEqual({
    memoryMax: 'infinity',
    fallback: [],
  });
});

test.each(['RALPH_TOOL', 'RALPH_THINKING', 'RALPH_SWITCH_ON_EXHAUSTION', 'RALPH_MEMORY_MAX', 'RALPH_LOOP_MAX_LOGS'])(
  'a bad %s is named',
  (key) => {
    expect(() => ralphEnvLayer(`${key}=$(reboot)`)).toThrow(key);
  },
);

test("another tool's file of that name is passed over", () => {
  expect(ralphEnvLayer('MAX_CALLS_PER_HOUR=100')).toBeNull();
});

test("of an agent's edit, only a valid tier and thinking are taken", () => {
  expect(choiceIn(file)).toEqual({ tier: 'high', thinking: true });
  expect(choiceIn('RALPH_MODEL_CAPABILITY=max\nRALPH_THINKING=very')).toEqual({});
});
