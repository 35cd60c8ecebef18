import type { LoopRequest, StrategyName } from '@ralphd/contracts';
import type { TestRepository } from '@ralphd/testkit';
import { quickCheck, taskProject } from './projects.ts';
import type { ScriptAgent } from './script-agent.ts';

export const strategies: StrategyName[] = ['prompt', 'tasks', 'sprint'];

/** In any strategy, a loop of two pieces of work that land one after the other. `script` runs in each session. */
export function twoPieces(script: string): string {
  return `[ -e first.txt ] && [ ! -e unfinished ] && PIECE=second || PIECE=first
echo $PIECE > $PIECE.txt; touch unfinished
${script}
rm unfinished
[ -z "$TASK" ] && [ $PIECE = first ] || claim`;
}

export function loopOfTwo(
  strategy: StrategyName,
  agent: ScriptAgent,
  flags: LoopRequest['flags'] = {},
): { project: TestRepository; request: LoopRequest } {
  const project = taskProject(['A', 'B']);
  const sprint = { roles: ['engineer'], director: false, sprints: 2 };
  const request = { path: project.path, strategy, flags: { ...agent.flags, checks: [quickCheck], sprint, ...flags } };
  return { project, request: strategy === 'prompt' ? { ...request, outcome: 'Write two files' } : request };
}

/** The files that a branch adds, by commit, oldest first. */
export function addedOn(project: TestRepository, branch: string): string[] {
  return project
    .git('log', '--reverse', '--diff-filter=A', '--name-only', '--format=', `main..${branch}`)
    .split('\n')
    .filter(Boolean);
}
