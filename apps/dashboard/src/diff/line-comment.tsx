import type { ReactNode } from 'react';
import { SteerForm } from '../loop/steer-form.tsx';

export interface CommentTarget {
  loopId: string;
  iterationNumber: number;
}

/** The note quotes the line, since the next agent starts fresh and the line may have moved. */
export function LineComment({
  target,
  place,
  line,
  onClose,
}: {
  target: CommentTarget;
  place: string;
  line: string;
  onClose: () => void;
}): ReactNode {
  const preface = `On ${place}, in iteration ${target.iterationNumber}:\n> ${line.trim().slice(0, 300)}\n\n`;
  return (
    <div className="border-y bg-surface p-3 font-sans text-sm">
      <SteerForm loopId={target.loopId} label="Comment" preface={preface} onClose={onClose} />
    </div>
  );
}
