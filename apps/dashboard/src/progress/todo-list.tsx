import type { Todo } from '@ralphd/contracts';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Status } from '../kit/status.tsx';

export function TodoList({ todos }: { todos: Todo[] }): ReactNode {
  return (
    <ul className="grid gap-1.5">
      {todos.map(({ text, status }) => (
        <li key={text} className="flex items-start gap-2">
          <Status status={status} bare />
          <span className={clsx(status === 'completed' && 'text-muted')}>{text}</span>
        </li>
      ))}
    </ul>
  );
}
