import { hasEnded, type Iteration, type LoopDetail, links, type Verification } from '@ralphd/contracts';
import { quote } from 'shlex';
import { columns, facts, indent, section } from './layout.ts';
import { colors } from './output.ts';
import { badge, cost, counted, duration, limitsInWords, marks, progress, situation, taskCount } from './wording.ts';

const landingsShown = 20;

const meaningOf: Record<Verification, string> = {
  verified: 'the checks passed on it',
  unverified: 'it landed under a check that was already red',
  unchecked: 'no check has run on it',
};

const kindOf: Record<LoopDetail['strategy'], string> = { prompt: 'prompt loop', tasks: 'task loop', sprint: 'sprint' };

export function loopHeader(loop: LoopDetail, dashboardUrl: string): string[] {
  const rows = facts({
    Goal: loop.goal.length > 200 ? `${loop.goal.slice(0, 200)}…` : loop.goal,
    Branch: loop.branch,
    Agent: loop.demo ? 'scripted, for this demo: no model is called' : loop.agent,
    Sandbox:
      loop.sandbox === 'none' && !loop.demo ? colors.yellow('none: the agent can do all that you can') : loop.sandbox,
    Limits: limitsInWords(loop.limits),
    Dashboard: dashboardUrl + links.loop(loop.id),
  });
  return [`${colors.bold(loop.name)}  ${kindOf[loop.strategy]} ${loop.id}`, ...indent(rows.join('\n'))];
}

/** What landed, what didn't and why, and what to type next. `iterations` are the newest. */
export function loopSummary(loop: LoopDetail, iterations: Iteration[]): string[] {
  const totals = [
    progress(loop),
    counted(loop.iterations, 'iteration'),
    duration((loop.endedAt ?? Date.now()) - loop.createdAt),
    `cost ${cost(loop)}`,
  ];
  return [
    '',
    `${colors.bold(badge(loop.state))}  ${situation(loop)}`.trimEnd(),
    `  ${totals.join(' · ')}`,
    ...section('Landed', landed(loop, iterations)),
    ...section('Not landed', unfinished(loop)),
    ...section('Checks', checks(loop)),
    ...section(
      'Warnings',
      loop.warnings.map((warning) => `${marks.attention} ${warning}`),
    ),
    ...section('Next', columns(nextSteps(loop).map(([command, why]) => [colors.cyan(`ralphd ${command}`), why]))),
  ];
}

function landed(loop: LoopDetail, iterations: Iteration[]): string[] {
  if (loop.landings === 0) return ['Nothing.'];
  const shown = iterations.filter(({ result }) => result === 'landed').slice(0, Math.min(landingsShown, loop.landings));
  const rows = shown.toReversed().map(({ verification, commit, taskId, title, summary }) => [
    badge(verification ?? 'unchecked'),
    colors.dim(commit?.slice(0, 7) ?? ''),
    // A prompt loop's iterations all have one title.
    taskId ? `${taskId} ${title}` : summary.split('\n', 1)[0]?.slice(0, 100) || title,
  ]);
  const earlier = loop.landings - shown.length;
  const verdict = loop.verification && `${loop.branch} is ${loop.verification}: ${meaningOf[loop.verification]}.`;
  return [
    ...(earlier > 0 ? [`${counted(earlier, 'earlier landing')}, then:`] : []),
    ...columns(rows),
    ...(verdict ? [verdict] : []),
  ];
}

function unfinished(loop: LoopDetail): string[] {
  const rows = loop.unfinished.map(({ id, title, status, reason }) => [
    badge(status),
    id,
    reason ? `${title}: ${reason}` : title,
  ]);
  const more = taskCount(loop) - loop.tasks.done - rows.length;
  return [...columns(rows), ...(more > 0 ? [`and ${more} more`] : [])];
}

function checks(loop: LoopDetail): string[] {
  const rows = loop.checks.map((check) => [
    badge(check.status),
    check.name + (check.flaky ? ' (flaky)' : '') + (check.tolerated ? ' (red before the loop)' : ''),
  ]);
  return columns(rows).flatMap((row, index) => {
    const check = loop.checks[index];
    const excerpt = check && check.status !== 'passed' ? indent(check.excerpt).slice(0, 10) : [];
    return [row, ...excerpt.map(colors.dim)];
  });
}

function nextSteps(loop: LoopDetail): [command: string, why: string][] {
  const { id, state, limits } = loop;
  const failed = loop.unfinished.find(({ status }) => status === 'failed');
  const spent = [
    loop.iterations >= limits.maxIterations && `-n ${limits.maxIterations * 2}`,
    limits.maxBudgetUsd !== null &&
      (loop.costUsd ?? 0) >= limits.maxBudgetUsd &&
      `--max-budget-usd ${Math.ceil((loop.costUsd ?? 0) * 2)}`,
    limits.maxTokens !== null && loop.tokens >= limits.maxTokens && `--max-tokens ${loop.tokens * 2}`,
  ].filter(Boolean);
  const resumable = state === 'paused' || state === 'stopped' || state === 'incomplete';
  const steps: ([string, string] | false | undefined)[] = [
    loop.openJudgments > 0 && [`judgment list --loop ${id}`, 'see what it asks'],
    (state === 'held' || state === 'waiting') && loop.openJudgments === 0 && ['hold list', 'see what holds it'],
    state === 'incomplete' && loop.iterations > 0 && [`logs ${id}`, 'read the last iteration'],
    failed && [`task retry ${quote(failed.id)} --loop ${id}`, 'give it fresh attempts'],
    resumable && [[`loop resume ${id}`, ...spent].join(' '), 'go on'],
    !hasEnded(state) && [`loop attach ${id}`, 'follow it'],
    loop.unmerged && !loop.demo && [`loop merge ${id}`, 'bring the work into your checkout'],
    loop.unmerged && !loop.demo && !loop.pullRequest && [`loop pr ${id}`, 'or open a pull request'],
    loop.demo && ['open', 'see it in the dashboard'],
    loop.demo && state === 'complete' && ['run "OUTCOME"', 'start a loop in a project of your own'],
  ];
  return steps.filter((step) => step !== false && step !== undefined);
}
