import { describeResult, firstLine, plural } from '@ralphd/core';
import type { Services } from '../services.ts';
import { loopDetail } from './loop.ts';
import { dollars, inert, section } from './markdown.ts';

const mostListed = 200;

/** A task loop's goal is only the name of its list, so its first task speaks for it. */
export function pullRequestTitle({ store }: Services, loopId: string): string {
  const { goal, taskFile } = store.loops.get(loopId);
  const [first, ...others] = store.iterations.landingsOf(loopId);
  if (goal !== taskFile || !first) return firstLine(goal, 200);
  return firstLine(first.title, 150) + (others.length > 0 ? `, and ${plural(others.length, 'more task')}` : '');
}

export function pullRequestBody(services: Services, loopId: string): string {
  const loop = loopDetail(services, loopId);
  const landings = services.store.iterations.landingsOf(loopId);
  const unlisted = landings.length > mostListed ? [`- and ${landings.length - mostListed} more`] : [];
  const landed = landings.slice(0, mostListed).map(({ taskId, taskShown, title, summary, commit, verification }) => {
    const what = taskShown ? `${taskId}: ${title}` : firstLine(summary || title, 100);
    return `- [x] ${inert(what)} (${commit?.slice(0, 7)}, ${verification})`;
  });
  return [
    inert(loop.goal),
    ...section('Landed', [...landed, ...unlisted]),
    ...section(
      'Not done',
      loop.unfinished.map(({ id, title, status }) => `- [ ] ${inert(`${id}: ${title}`)} (${status})`),
    ),
    ...section(
      'Checks',
      loop.checks.length > 0
        ? loop.checks.map((check) => `- ${inert(describeResult({ ...check, cached: false }))}`)
        : ['None: this work is unchecked.'],
    ),
    ...section('Cost', [
      `${dollars(loop.costUsd, loop.costEstimated)} over ${plural(loop.iterations, 'iteration')} of ${loop.agent}, run by ralphd.`,
    ]),
  ].join('\n');
}
