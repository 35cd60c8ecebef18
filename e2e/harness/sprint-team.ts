import { type ScriptAgent, scriptAgent } from './script-agent.ts';

const usual = {
  product: 'echo "Product chose the parser."',
  architect: 'echo "The Architect drew a plan."',
  engineer: 'echo $RALPHD_ITERATION > "$TASK.txt"; echo "Mend the parser for good"',
  reviewer: 'approve',
  director: 'decide continue',
  retrospective: 'echo "<improvements>[]</improvements>"',
  worker: 'echo done > "$TASK.txt"; claim',
};

/** A script agent for every role of a sprint. `parts` replace what a role usually does; they have `decide ACTION [MORE_JSON]`. */
export function sprintTeam(parts: Record<string, string> = {}): ScriptAgent {
  const cases = Object.entries({ ...usual, ...parts }).map(([role, script]) => `${role}) ${script}\n;;`);
  return scriptAgent(`decide() { echo "<decision>{\\"action\\": \\"$1\\", \\"reason\\": \\"It is time to $1.\\"$2}</decision>"; }
grep -q '<improvements>' "$PROMPT" && ROLE=retrospective
case $ROLE in
${cases.join('\n')}
esac`);
}

export function rolesCalled(team: ScriptAgent): string {
  return team
    .calls()
    .map(({ role }) => role)
    .join(' ');
}

export function promptsOf(team: ScriptAgent, role: string): string[] {
  return team.calls().flatMap((call) => (call.role === role ? [call.prompt] : []));
}
