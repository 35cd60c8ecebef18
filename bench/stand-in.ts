import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';

interface Call {
  task: string;
  start: number;
  end: number;
}

/** The one scripted `claude` that every runner gets. It notes when it started and ended, in `folder`. */
export interface StandIn {
  folder: string;
  /** Holds the program, for PATH. The sandbox keeps an agent from writing there. */
  bin: string;
  calls(): Call[];
}

const init = '{"type":"system","subtype":"init","session_id":"bench","model":"scripted"}';
const done = 'Done.\\n\\n<promise>COMPLETE</promise>';
const said = `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"${done}"}]},"session_id":"bench"}`;
const result = `{"type":"result","subtype":"success","is_error":false,"result":"${done}","total_cost_usd":0.01,"usage":{"input_tokens":1,"output_tokens":1},"session_id":"bench"}`;

/** `work` is bash, with `$task` and `$here`. A peer names the task in its prompt; ralphy also needs the agent to commit. */
export function standIn(work: string, files: Record<string, string> = {}): StandIn {
  const folder = scratchFolder(files);
  const bin = scratchFolder({
    claude: `#!/bin/bash
start=$EPOCHREALTIME here='${folder}'
case $1 in --version) echo '2.1.358 (Claude Code)'; exit;; auth) echo '{"loggedIn":true,"authMethod":"claude.ai"}'; exit;; esac
IFS= read -r -d '' prompt
task=$RALPHD_TASK_ID
[[ -z $task && "$* $prompt" =~ (Your\\ Task|TASK):\\ (T[0-9]+) ]] && task=\${BASH_REMATCH[2]}
echo '${init}'
${work}
mkdir -p done && echo "$task" > "done/$task"
[[ -n $BENCH_COMMIT ]] && git add -A && git commit -qm "$task"
printf '%s\\n' '${said}' '${result}'
echo "$task $start $EPOCHREALTIME" >> "$here/calls"
`,
  });
  const log = join(folder, 'calls');
  return {
    folder,
    bin,
    calls: () =>
      (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []).map((line) => {
        const [task = '', start, end] = line.split(' ');
        return { task, start: Number(start) * 1000, end: Number(end) * 1000 };
      }),
  };
}
