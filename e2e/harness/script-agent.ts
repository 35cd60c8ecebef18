import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsLayer } from '@ralphd/contracts';
import { scratchFolder, writeFiles } from '@ralphd/testkit';
import { until } from './until.ts';

export interface AgentCall {
  iteration: number;
  role: string;
  task: string;
  prompt: string;
}

/** A `command` agent written in shell. It keeps records beside its script, so it runs with no sandbox. */
export interface ScriptAgent {
  folder: string;
  flags: SettingsLayer;
  /** The same, for the command line. */
  args: string[];
  calls(): AgentCall[];
  /** Lets a `wait_for NAME` in the script go on. */
  open(name: string): void;
  /** Waits for a `mark NAME` in the script, and gives the pid of the shell that made it. */
  reached(name: string): Promise<number>;
}

/**
 * Besides the usual variables the script has `$TASK`, `$ROLE`, `$PROMPT` (a file), `$TRY` (1 for the first call of
 * this role on this task) and `$STATE` (a folder that outlives lanes); and `claim`, `mark NAME`, `wait_for NAME`,
 * `approve` and `reject REASON`.
 */
export function scriptAgent(script: string): ScriptAgent {
  const folder = scratchFolder({ 'calls/.keep': '' });
  writeFiles(folder, {
    'agent.sh': `#!/bin/sh
STATE='${folder}' TASK=$RALPHD_TASK_ID ROLE=$RALPHD_ROLE TRY=0
PROMPT="$STATE/calls/$RALPHD_ITERATION $ROLE $TASK"
cat > "$PROMPT"
for call in "$STATE"/calls/*" $ROLE $TASK"; do TRY=$((TRY + 1)); done
claim() { echo '<promise>COMPLETE</promise>'; }
mark() { echo $$ > "$STATE/$1.part" && mv "$STATE/$1.part" "$STATE/$1"; }
wait_for() { until [ -e "$STATE/$1" ]; do sleep 0.05; done; }
approve() { echo '<verdict>{"approved": true, "reason": "It holds.", "criteria": [{"criterion": "all", "met": true, "reason": "seen"}]}</verdict>'; }
reject() { echo "<verdict>{\\"approved\\": false, \\"reason\\": \\"$1\\", \\"criteria\\": []}</verdict>"; }
${script}
`,
  });
  const agentCommand = join(folder, 'agent.sh');
  return {
    folder,
    flags: { agent: 'command', agentCommand, sandbox: 'none' },
    args: ['--agent', 'command', '--agent-command', agentCommand, '--sandbox', 'none'],
    calls: () =>
      readdirSync(join(folder, 'calls'))
        .filter((name) => name !== '.keep')
        .map((name) => {
          const [iteration, role = '', ...task] = name.split(' ');
          return {
            iteration: Number(iteration),
            role,
            task: task.join(' '),
            prompt: readFileSync(join(folder, 'calls', name), 'utf8'),
          };
        })
        .sort((a, b) => a.iteration - b.iteration),
    open: (name) => writeFileSync(join(folder, name), ''),
    async reached(name) {
      await until(`the agent to reach "${name}"`, () => existsSync(join(folder, name)));
      return Number(readFileSync(join(folder, name), 'utf8'));
    },
  };
}
