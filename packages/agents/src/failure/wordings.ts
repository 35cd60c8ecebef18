import type { FailureKind } from '@ralphd/contracts';

type Wordings = readonly (readonly [FailureKind, RegExp])[];

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'), 'i');
}

const usageLimit = anyOf(
  /(?:Claude (?:AI )?)?usage limit reached/,
  /(?:\d+-hour|session|weekly|daily|monthly|opus|sonnet)(?: weekly)? limit reached/,
  /you['’]ve (?:hit|reached) your [\w '’-]{0,40}limit/,
  /you['’]re out of extra usage/,
  /you have exhausted your (?:capacity|daily quota)/,
  /quota exceeded for (?:quota )?metric/,
  /you exceeded your current quota/,
);

/** A CLI that asks this waits for a person. */
export const loginPrompt = /opening authentication page in your browser|enter the authorization code:/i;

/** The vendors' own sentences, which are safe to look for in stderr. The first match wins. */
export const vendorWordings: Wordings = [
  ['overload', /not your usage limit/i],
  [
    'billing',
    anyOf(
      /credit balance is too low/,
      /quota exceeded\. check your plan/,
      /(?:your )?workspace is out of credits/,
      /you hit your spend cap/,
      /to use Codex with your ChatGPT plan/,
      /requires billing to be enabled|prepayment credits are depleted/,
    ),
  ],
  ['usage-limit', usageLimit],
  [
    'login',
    anyOf(
      /not logged in\b|please run \/login|please (?:log|sign) in again/,
      /invalid API key|API key (?:not valid|expired)|failed to authenticate\./,
      /OAuth token (?:has expired|(?:has been )?revoked)|access token could not be refreshed/,
      /(?:unexpected status|API Error:) 401/,
      loginPrompt,
      /please set an auth method|invalid auth method|must specify the GEMINI_API_KEY|manual authorization is required/,
    ),
  ],
  [
    'context',
    anyOf(
      /prompt is too long|ran out of room in the model/,
      /input exceeds the maximum length|input token count .{0,20}exceeds/,
    ),
  ],
  [
    'overload',
    anyOf(
      /API Error: (?:repeated )?5\d\d|request rejected \(429\)|unable to connect to API|^request timed out\.?$/,
      /(?:selected )?model is at capacity|no capacity available for model/,
      /(?:we['’]re currently )?experiencing high demand/,
      /exceeded retry limit|stream disconnected before completion/,
    ),
  ],
  [
    'setup',
    anyOf(
      /not running in a trusted directory|not inside a trusted directory|cannot be used with root/,
      /error: unknown option|error: unexpected argument|^unknown arguments?:|error loading config/,
      /issue with the selected model|model\b.{0,80}\b(?:does not exist|is not supported|is not found)/,
    ),
  ],
];

/** Words that any program might print, so they count only in a CLI's error events. */
export const generalWordings: Wordings = [
  ['login', /\bunauthori[sz]ed\b|\bunauthenticated\b|invalid_grant/i],
  ['billing', /payment required/i],
  ['context', /context (?:window|length)/i],
  ['setup', /status 404|requested entity was not found/i],
  [
    'overload',
    anyOf(
      /overloaded|rate limit|too many requests|resource.exhausted|resource has been exhausted/,
      /internal (?:server )?error|unavailable|bad gateway|status:? 5\d\d|timed out/,
      /fetch failed|connection (?:failed|refused|error|reset)|error sending request|ECONN|ENOTFOUND/,
    ),
  ],
];

/** How a CLI marks an error that it prints as text. */
export const errorPrefix = /^(?:ERROR: |\[?API Error: |TerminalQuotaError: )/;
