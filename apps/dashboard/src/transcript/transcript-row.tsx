import type { ToolKind } from '@ralphd/contracts';
import clsx from 'clsx';
import {
  Brain,
  Eye,
  FileText,
  Globe,
  Info,
  ListChecks,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  TriangleAlert,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { FoldButton } from '../kit/panel.tsx';
import { Status } from '../kit/status.tsx';
import { TodoList } from '../progress/todo-list.tsx';
import { plural } from '../text/format.ts';
import { Markdown } from '../text/markdown.tsx';
import { Ansi, Output } from '../text/output.tsx';
import type { Row, ToolUse } from './rows.ts';

export interface Folds {
  isToggled: (key: string) => boolean;
  toggle: (key: string) => void;
}

interface RowState {
  folds: Folds;
  startsOpen: boolean;
  /** Whether a call with no result is still running. */
  live: boolean;
}

const toolIcons: Record<ToolKind, LucideIcon> = {
  shell: SquareTerminal,
  read: FileText,
  search: Search,
  edit: Pencil,
  web: Globe,
  plan: ListChecks,
  other: Wrench,
};

const noticeTones = { info: 'text-muted', warning: 'text-warn', error: 'text-bad' };
const colourCode = '\u001b[';

export function TranscriptRow({ row, ...state }: RowState & { row: Row }): ReactNode {
  switch (row.type) {
    case 'text':
      return (
        <div className="py-1.5">
          {row.text.includes(colourCode) ? <TerminalText text={row.text} /> : <Markdown text={row.text} />}
        </div>
      );
    case 'raw':
      return <TerminalText text={row.text} />;
    case 'thinking':
      return (
        <Folded
          id={row.key}
          icon={Brain}
          name="Thinking"
          subject={<span className="font-sans text-sm">{row.text.slice(0, 200)}</span>}
          {...state}
        >
          <Markdown text={row.text} />
        </Folded>
      );
    case 'todos': {
      const done = row.todos.filter((todo) => todo.status === 'completed').length;
      return (
        <Folded
          id={row.key}
          icon={ListChecks}
          name="Todo list"
          subject={`${done} of ${row.todos.length} done`}
          {...state}
        >
          <TodoList todos={row.todos} />
        </Folded>
      );
    }
    case 'notice': {
      const Icon = row.level === 'info' ? Info : TriangleAlert;
      return (
        <p className={clsx('flex gap-2 py-1 whitespace-pre-wrap', noticeTones[row.level])}>
          <Icon className="mt-0.5" />
          <span>
            <Ansi text={row.text} />
          </span>
        </p>
      );
    }
    case 'tools': {
      const uses = row.uses.map((use) => <ToolUseRow key={use.key} use={use} {...state} />);
      if (uses.length === 1) return uses;
      return (
        <Folded id={`run ${row.key}`} icon={Eye} name="Explored" subject={describeRun(row.uses)} {...state}>
          <div>{uses}</div>
        </Folded>
      );
    }
  }
}

function TerminalText({ text }: { text: string }): ReactNode {
  return (
    <pre className="text-xs/5 whitespace-pre-wrap">
      <Ansi text={text} />
    </pre>
  );
}

function describeRun(uses: ToolUse[]): string {
  const reads = uses.filter((use) => use.call?.tool === 'read').length;
  const searches = uses.length - reads;
  return [reads && plural(reads, 'read'), searches && plural(searches, 'search', 'searches')]
    .filter(Boolean)
    .join(', ');
}

function ToolUseRow({ use: { key, call, result }, ...state }: RowState & { use: ToolUse }): ReactNode {
  const input = [call?.subject, call?.detail].filter(Boolean).join('\n\n');
  const status = result
    ? !result.ok && <Status status="failed" className="text-xs" />
    : state.live && <Status status="running" bare />;
  return (
    <Folded
      id={key}
      icon={toolIcons[call?.tool ?? 'other']}
      name={call?.name ?? 'Result'}
      subject={call?.subject.slice(0, 300)}
      status={status}
      {...state}
    >
      {input && <Output label="Tool input" text={input} />}
      {result?.output ? (
        <Output label="Tool output" text={result.output} />
      ) : (
        <p className="text-xs text-muted">No output.</p>
      )}
    </Folded>
  );
}

interface FoldedProps extends RowState {
  id: string;
  icon: LucideIcon;
  name: string;
  subject: ReactNode;
  status?: ReactNode;
  children: ReactNode;
}

function Folded({ id, icon: Icon, name, subject, status, folds, startsOpen, children }: FoldedProps): ReactNode {
  const open = startsOpen !== folds.isToggled(id);
  return (
    <>
      <FoldButton open={open} onToggle={() => folds.toggle(id)} className="text-muted hover:text-ink">
        <Icon />
        <span className="max-w-1/2 shrink-0 truncate font-medium">{name}</span>
        <span className="truncate font-mono text-xs">{subject}</span>
        {status}
      </FoldButton>
      {open && <div className="mb-2 ml-1.5 grid gap-1.5 border-l pl-3.5">{children}</div>}
    </>
  );
}
