import { join } from 'node:path';
import { writeFiles } from '@ralphd/testkit';
import { type ScriptAgent, scriptAgent } from './script-agent.ts';

const vocabulary = String.raw`
emit() { printf '%s\n' "$1"; }
say() { emit '{"type":"assistant","message":{"content":[{"type":"text","text":"'"$1"'"}]}}'; }
use_tokens() { emit '{"type":"assistant","message":{"content":[],"usage":{"input_tokens":0,"output_tokens":'$1'}}}'; }
call_tool() { emit '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make"}}]}}'; }
tool_says() { emit '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"'"$1"'"}]}}'; }
finish() { emit '{"type":"result","subtype":"success","is_error":false,"result":"'"$1"'"'"$2"'}'; }
fail() { finish "$1" ',"is_error":true'; exit "$2"; }
claim() { finish '<promise>COMPLETE</promise>' "$1"; }
hit_limit() {
  emit '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + $1))'}}'
  fail "You've hit your session limit" 1
}
echo "$@" >> "$STATE/arguments"
emit '{"type":"system","subtype":"init","session_id":"session-'$RALPHD_ITERATION'","model":"claude-sonnet-4-5"}'
`;

const answersToPreflight = `case "$1" in
  --version) echo '2.1.358 (Claude Code)'; exit ;;
  auth) echo '{"loggedIn": true, "authMethod": "claude.ai"}'; exit ;;
esac`;

/**
 * A script agent that ralphd takes for Claude Code, with a subscription. It speaks that CLI's events through
 * `emit JSON`, `say TEXT`, `use_tokens N`, `call_tool`, `tool_says TEXT`, `finish TEXT [,FIELDS]`, `claim [,FIELDS]`,
 * `fail TEXT EXIT_CODE` and `hit_limit SECONDS`.
 */
export function standInClaude(script: string): ScriptAgent {
  const agent = scriptAgent(vocabulary + script);
  const command = join(agent.folder, 'claude');
  writeFiles(agent.folder, { claude: `#!/bin/sh\n${answersToPreflight}\nexec '${agent.folder}/agent.sh' "$@"\n` });
  return {
    ...agent,
    flags: { agent: 'claude', agents: { claude: { command } }, sandbox: 'none' },
    args: ['--agent', 'claude', '--sandbox', 'none'],
  };
}
