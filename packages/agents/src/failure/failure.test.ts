import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { now, parse, recording } from '../fixtures/parse.ts';

// It is 21:00 there at `now`.
beforeAll(() => vi.stubEnv('TZ', 'Asia/Tokyo'));
afterAll(() => vi.unstubAllEnvs());

const errorEvents = {
  claude: (result) => [{ type: 'result', subtype: 'success', is_error: true, result }],
  codex: (message) => [{ type: 'turn.failed', error: { message } }],
  gemini: (message) => [{ type: 'result', status: 'error', error: { message } }],
};

describe('a usage limit, with its reset time', () => {
  test.each([
    ['claude', 'Claude AI usage limit reached|1798900000', '2027-01-02T14:26:40Z'],
    ['claude', 'Claude usage limit reached. Your limit will reset at 9am (America/Chicago).', '2027-01-02T15:00Z'],
    ['claude', '5-hour limit reached ∙ resets 2am', '2027-01-02T17:00Z'],
    ['claude', 'Session limit reached ∙ resets 7pm', '2027-01-03T10:00Z'],
    [
      'claude',
      'Weekly limit reached · resets 10am (Asia/Seoul) · /upgrade to Max or turn on /extra-usage',
      '2027-01-03T01:00Z',
    ],
    ['claude', "You've hit your limit · resets 1am (Europe/Oslo)", '2027-01-03T00:00Z'],
    ['claude', "You've hit your session limit · resets 12:50am (America/Los_Angeles)", '2027-01-03T08:50Z'],
    ['claude', "You've hit your weekly limit · resets Jan 8, 7pm (UTC)", '2027-01-08T19:00Z'],
    ['claude', "You've hit your weekly limit · resets Mar 21 at 3pm (America/New_York)", '2027-03-21T19:00Z'],
    ['claude', "You're out of extra usage · resets 11:30am (Asia/Colombo)", '2027-01-03T06:00Z'],
    ['claude', "You've hit your org's monthly usage limit", undefined],
    ['claude', "You've hit your weekly limit · resets 3am (America/Los_Angeles)", '2027-01-02T11:00Z'],
    ['claude', "You're out of extra usage · resets 11:30am", '2027-01-03T02:30Z'],
    ...[
      'Upgrade to Pro (https://chatgpt.com/explore/pro), visit https://chatgpt.com/codex/settings/usage to purchase more credits',
      'Visit https://chatgpt.com/codex/settings/usage to purchase more credits',
      'To get more access now, send a request to your admin',
      'Upgrade to Plus to continue using Codex (https://chatgpt.com/explore/plus),',
      'Get 2x more until March 1,',
    ].map((offer) => ['codex', `You've hit your usage limit. ${offer} or try again at 3:05 PM.`, '2027-01-03T06:05Z']),
    ['codex', "ERROR: You've hit your usage limit. Try again later.", undefined],
    ['codex', 'You’ve hit your usage limit. Try again at 11:05 PM.', '2027-01-02T14:05Z'],
    ['codex', "You've hit your usage limit. Try again at Feb 3rd, 2027 3:05 PM.", '2027-02-03T06:05Z'],
    ['codex', "You've hit your usage limit for Spark. Switch to another model now, or try again later.", undefined],
    ['codex', "You've hit your usage limit. Try again in 3 hours.", '2027-01-02T15:00Z'],
    ['codex', "You've hit your usage limit. Try again in 2 days 4 hours 5 minutes.", '2027-01-04T16:05Z'],
    [
      'gemini',
      'You have exhausted your capacity on this model. Your quota will reset after 21h34m10s.',
      '2027-01-03T09:34:10Z',
    ],
    [
      'gemini',
      '[API Error: You have exhausted your capacity on this model. Your quota will reset after 21h41m24s.]',
      '2027-01-03T09:41:24Z',
    ],
    ['gemini', '[API Error: You have exhausted your daily quota on this model.]', undefined],
    ['gemini', 'Usage limit reached for gemini-3-flash-preview. Access resets at 10:57 PM GMT-3.', '2027-01-03T01:57Z'],
    ['gemini', "Quota exceeded for quota metric 'Gemini 2.5 Pro Requests' and limit 'per day'", undefined],
    ['gemini', 'You exceeded your current quota, please check your plan and billing details.', undefined],
  ])('%s: %s', (agent, message, time) => {
    const expected = { kind: 'usage-limit', message, resetsAt: time && Date.parse(time) };
    expect(parse(agent, errorEvents[agent](message)).failure).toEqual(expected);
    expect(parse('command', '', { exitCode: 1, stderr: `Starting\n${message}\n` }).failure).toEqual(expected);
    expect(parse(agent, `${message}\n`).failure).toEqual(expected);
    expect(parse('command', '', { stderr: `${message}\n` }).failure).toEqual(expected);
    expect(parse('devin', `${message}\n`).failure).toEqual(expected);
    expect(parse('claude', [{ type: 'result', is_error: false, result: message }]).failure).toEqual(expected);
  });

  test.each([
    ['11:50am (UTC)', '2027-01-02T12:00Z', '2027-01-02T11:50Z'],
    ['11:55pm (UTC)', '2027-01-02T00:05Z', '2027-01-01T23:55Z'],
    ['Dec 31, 11pm (UTC)', '2027-01-01T03:00Z', '2026-12-31T23:00Z'],
    ['Aug 21 at 3pm (UTC)', '2026-08-18T12:00Z', '2026-08-21T15:00Z'],
    ['Jan 3, 1am (UTC)', '2026-12-30T12:00Z', '2027-01-03T01:00Z'],
  ])('a time is the nearest one, so one that was just missed stays in the past: %s', (text, at, expected) => {
    const events = errorEvents.claude(`You've hit your limit · resets ${text}`);
    expect(parse('claude', events, { now: Date.parse(at) }).failure.resetsAt).toBe(Date.parse(expected));
  });

  test("takes the exact time from Claude's own event", () => {
    expect(parse('claude', recording('claude-err-usage-limit-subscription')).failure.resetsAt).toBe(1798900910_000);
  });
});

test.each([
  ['claude', 'API Error: Server is temporarily limiting requests (not your usage limit)', 'overload'],
  [
    'claude',
    'API Error: Request rejected (429) · this may be a temporary capacity issue. If it persists, check https://status.claude.com.',
    'overload',
  ],
  ['claude', 'API Error: Repeated 529 Overloaded errors', 'overload'],
  ['claude', 'API Error: 500 Internal server error', 'overload'],
  ['claude', 'Request timed out', 'overload'],
  ['claude', 'Unable to connect to API', 'overload'],
  ['claude', 'Credit balance is too low', 'billing'],
  ['claude', 'Not logged in · Please run /login', 'login'],
  ['claude', 'Invalid API key', 'login'],
  ['claude', 'OAuth token revoked', 'login'],
  ['claude', 'OAuth token has expired', 'login'],
  ['claude', 'Prompt is too long', 'context'],
  ['codex', 'Quota exceeded. Check your plan and billing details.', 'billing'],
  ['codex', 'Your workspace is out of credits. Add credits to continue.', 'billing'],
  ['codex', 'Your workspace is out of credits. Ask your workspace owner to refill in order to continue.', 'billing'],
  ['codex', 'You hit your spend cap set in your workspace. Increase your spend cap to continue.', 'billing'],
  [
    'codex',
    'You hit your spend cap set by the owner of your workspace. Ask an owner to increase your spend cap to continue.',
    'billing',
  ],
  ['codex', 'To use Codex with your ChatGPT plan, upgrade to Plus: https://chatgpt.com/explore/plus.', 'billing'],
  ['codex', 'Selected model is at capacity. Please try a different model.', 'overload'],
  ['codex', "We're currently experiencing high demand, which may cause temporary errors.", 'overload'],
  ['codex', 'exceeded retry limit, last status: 429 Too Many Requests, request id: 1', 'overload'],
  ['codex', 'stream disconnected before completion: closed', 'overload'],
  ['codex', "ERROR: The 'gpt-9' model is not supported when using Codex with a ChatGPT account.", 'setup'],
  ['gemini', 'No capacity available for model gemini-3-flash-preview on the server', 'overload'],
])('a refusal counts as an event or as text, whatever %s exits with: %s', (agent, message, kind) => {
  for (const exitCode of [0, 1]) {
    const failures = [
      parse(agent, errorEvents[agent](message), { exitCode }),
      parse(agent, `${message}\n`, { exitCode }),
      parse('command', `${message}\n`, { exitCode }),
      parse('command', '', { exitCode: 1, stderr: `${message}\n` }),
    ].map(({ failure }) => failure);
    expect(failures).toEqual(Array(4).fill({ kind, message }));
  }
});

test('an unknown error counts though the CLI exits 0', () => {
  const message = 'API Error: 400 messages.3: tool_use ids must be unique';
  expect(parse('claude', errorEvents.claude(message)).failure).toEqual({ kind: 'crash', message });
});

test('a CLI that asks to log in is not left waiting', () => {
  const question = 'Opening authentication page in your browser. Do you want to continue? [Y/n]: \n';
  expect(parse('gemini', question, { exitCode: null })).toMatchObject({
    state: { doomed: true },
    failure: { kind: 'login' },
  });
});

test.each([
  ['claude-err-429', 'overload'],
  ['claude-err-refused', 'overload'],
  ['claude-logged-out', 'login'],
  ['claude-max-budget', 'crash'],
  ['codex-err-429', 'overload'],
  ['codex-err-500', 'overload'],
  ['gemini-err-429', 'overload'],
  ['gemini-err-429-long', 'usage-limit'],
  ['gemini-err-refused', 'overload'],
  ['gemini-err-400-bad-key', 'login'],
  ['gemini-err-context-local-to-file', 'context'],
])('the recording %s is %s', (name, kind) => {
  expect(parse(name.split('-')[0], recording(name), { exitCode: 1 }).failure.kind).toBe(kind);
});

describe('what is no refusal', () => {
  const limit = "You've hit your limit · resets 1am (Europe/Oslo)";
  const said = (text) => ({
    type: 'assistant',
    message: { content: [{ type: 'text', text }], usage: { output_tokens: 9 } },
  });
  const toolOutput = {
    type: 'user',
    message: { content: [{ type: 'tool_result', tool_use_id: '1', content: limit }] },
  };
  const success = (result) => ({ type: 'result', subtype: 'success', is_error: false, result });

  test("a limit's wording in a tool's output or the agent's own words", () => {
    expect(parse('claude', [toolOutput, said(limit), success(limit)]).failure).toBeNull();
    expect(parse('claude', [toolOutput, said(limit)], { exitCode: null }).failure.kind).toBe('crash');
    expect(parse('claude', [success(`The page now says: ${limit}`)]).failure).toBeNull();
    expect(parse('command', `The file says:\n${limit}`, { exitCode: 1 }).failure.kind).toBe('crash');
  });

  test.each([
    'Not logged in users are sent home.',
    'Invalid API keys now get a 401.',
    'I mended "Prompt is too long".',
  ])('an answer of one line: %s', (answer) => expect(parse('command', `${answer}\n`).failure).toBeNull());

  test("a project's own errors on stderr", () => {
    const stderr = 'FAIL ratelimit.test.js: expected 401 Unauthorized, got 429 rate limit\n';
    expect(parse('command', '', { exitCode: 1, stderr }).failure.kind).toBe('crash');
    expect(parse('claude', [success('Done.')], { exitCode: null, stderr: limit }).failure).toBeNull();
  });

  test('routine quota telemetry', () => {
    const event = { type: 'rate_limit_event', rate_limit_info: { status: 'allowed', overageStatus: 'rejected' } };
    expect(parse('claude', [event, success('Done.')]).failure).toBeNull();
    expect(parse('claude', [event], { exitCode: 1 }).failure.kind).toBe('crash');
  });

  test('an error that the CLI recovers from', () => {
    const { failure, state } = parse('codex', recording('codex-builtin-provider'));
    expect([failure, state.doomed, state.finalText]).toEqual([null, false, 'Hello.']);
    const stderr = 'Attempt 1 failed: You have exhausted your capacity on this model. Retrying after 6173ms...\n';
    expect(parse('gemini', '', { exitCode: 1, stderr }).failure.kind).toBe('crash');
  });

  test("a subscription's first 401, after which Claude refreshes its token", () => {
    const init = { type: 'system', subtype: 'init', apiKeySource: 'none' };
    const retry = (attempt) => ({ type: 'system', subtype: 'api_retry', attempt, error_status: 401 });
    expect(parse('claude', [init, retry(1)]).state.doomed).toBe(false);
    expect(parse('claude', [init, retry(1), retry(2)]).state.doomed).toBe(true);
  });
});

test.each([
  [55, '\u001b[31mGemini CLI is not running in a trusted directory.\u001b[0m', 'setup'],
  [41, '', 'login'],
  [42, '', 'setup'],
  [127, 'sh: gemini: not found', 'setup'],
  [0, '', 'crash'],
])('Gemini exits %i with no event', (exitCode, stderr, kind) => {
  expect(parse('gemini', '', { exitCode, stderr }).failure.kind).toBe(kind);
});

test('the reason may be on stderr alone', () => {
  const stderr =
    'Error when talking to Gemini API TerminalQuotaError: You have exhausted your capacity on this model. Your quota will reset after 2h.\n    at classify (cli.js:1:1)\n';
  expect(
    parse('gemini', errorEvents.gemini('[API Error: An unknown error occurred.]'), { stderr }).failure,
  ).toMatchObject({
    kind: 'usage-limit',
    resetsAt: now + 2 * 3_600_000,
  });
});
