import { hasEnded, type LoopDetail } from '@ralphd/contracts';
import type { ReactNode } from 'react';
import { Elapsed } from '../kit/clock.tsx';
import { Figure, Figures, Meter } from '../kit/panel.tsx';
import { Status } from '../kit/status.tsx';
import { describeSpend, taskTotal } from '../progress/loop-progress.ts';
import { formatCount, formatDuration, plural } from '../text/format.ts';

export function LoopFigures({ loop }: { loop: LoopDetail }): ReactNode {
  const { limits, averageIterationMs, remainingMs } = loop;
  const tasks = taskTotal(loop);
  const tokens = `${formatCount(loop.tokens)}${limits.maxTokens === null ? '' : ` of ${formatCount(limits.maxTokens)}`} tokens`;
  const landings = `${plural(loop.landings, 'landing')}, ${loop.unmerged ? 'not merged' : 'merged'}`;
  return (
    <Figures>
      {tasks > 0 && (
        <Figure
          label="Tasks done"
          note={
            <div className="py-1.5">
              <Meter label="Tasks done" value={loop.tasks.done} max={tasks} />
            </div>
          }
        >
          {loop.tasks.done.toLocaleString()} of {tasks.toLocaleString()}
        </Figure>
      )}
      <Figure label="Branch" note={loop.landings > 0 && landings}>
        {loop.verification && loop.landings > 0 ? (
          <Status status={loop.verification} className="align-top" />
        ) : (
          'Nothing landed'
        )}
      </Figure>
      <Figure
        label="Iterations"
        note={averageIterationMs !== null && `${formatDuration(averageIterationMs)} on average`}
      >
        {loop.iterations.toLocaleString()}{' '}
        <span className="font-normal text-muted">of {limits.maxIterations.toLocaleString()} at most</span>
      </Figure>
      <Figure
        label="Time"
        note={remainingMs !== null && !hasEnded(loop.state) && `about ${formatDuration(remainingMs)} left`}
      >
        <Elapsed from={loop.createdAt} to={loop.endedAt} />
      </Figure>
      <Figure label="Cost" note={loop.tokens > 0 && tokens}>
        {describeSpend(loop)}
      </Figure>
    </Figures>
  );
}
