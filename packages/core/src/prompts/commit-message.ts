import type { CheckResult, FileChange, TaskSpec } from '@ralphd/contracts';
import { firstLine, plural, shorten } from '../text.ts';
import type { TaskKind } from '../work.ts';

interface Landing {
  kind: TaskKind;
  spec: TaskSpec;
  /** How the agent said it went. */
  note: string;
  changes: FileChange[];
  loopName: string;
}

export function commitMessage({ kind, spec, note, changes, loopName }: Landing): string {
  const text = note.replaceAll('\0', '').trim();
  const named = kind === 'build' || kind === 'flag';
  const subject = named ? firstLine(`${spec.id}: ${spec.title}`, 200) : subjectFrom(text, spec, changes);
  const body = text.startsWith(subject) ? text.slice(subject.length).trim() : text;
  return [subject, body, `Ralphd-Loop: ${loopName}`].filter(Boolean).join('\n\n');
}

/** Agents are asked to open with a commit subject. "Done." isn't one. */
function subjectFrom(note: string, spec: TaskSpec, changes: FileChange[]): string {
  const opening = firstLine(note, 72);
  if (opening.split(/\s+/).length >= 3 || /[^\x20-\x7e]{6}/.test(opening)) return opening;
  const more = changes.length > 1 ? ` and ${plural(changes.length - 1, 'more file')}` : '';
  return firstLine(`${shorten(spec.title, 50)}: change ${changes[0]?.path ?? 'nothing'}${more}`, 120);
}

export function describeResult({ name, status, flaky, tolerated, cached }: CheckResult): string {
  const remark = flaky
    ? ' on a second run (flaky)'
    : tolerated
      ? ', as it did before the loop'
      : cached
        ? ' before, on the same tree'
        : '';
  const verb = { passed: 'passed', failed: 'failed', 'could-not-run': 'could not run', absent: 'is absent' }[status];
  return `Check "${name}" ${verb}${remark}`;
}
