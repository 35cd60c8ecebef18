import { type TaskSpec, UserError } from '@ralphd/contracts';
import { findCycles } from './dependency-order.ts';
import { limits, pastLimit } from './limits.ts';
import { referenceResolver } from './references.ts';

/** Takes each fault of a list. Reading goes on if it returns. */
export type ReportFault = (fault: UserError) => void;

export const throwFault: ReportFault = (fault) => {
  throw fault;
};

/** A task whose `dependsOn` is still as the file spells it. */
export interface Draft {
  task: TaskSpec;
  /** Tasks that wait for this one. */
  blocks?: string[];
  /** Dependencies stated in prose, which count only where they name a task. */
  mentions?: string[];
  /** The groups that it is in, whose dependencies it shares. To depend on a group is to depend on all its tasks. */
  groups?: { name: string; dependsOn: string[] }[];
  /** Where the field is, for a message. */
  place(field: 'id' | 'dependsOn' | 'blocks'): string;
}

function cycleFault(cycle: string[], place: string): UserError {
  const shown = cycle.length > 12 ? [...cycle.slice(0, 8), `(${cycle.length - 9} more)`, cycle.at(-1)] : cycle;
  return new UserError(
    `${place}: the dependencies form a cycle: ${[...shown, cycle[0]].join(' → ')}.`,
    'Remove one of them.',
  );
}

/** Turns written dependencies into ids, and reports duplicate ids, unknown dependencies and cycles. */
export function linkTasks(drafts: Draft[], report: ReportFault): TaskSpec[] {
  const byId = new Map<string, Draft>();
  const groups = new Map<string, string[]>();
  for (const draft of drafts) {
    const { id } = draft.task;
    const first = byId.get(id);
    if (first) {
      const cause = `${draft.place('id')}: duplicate id "${id}", first used at ${first.place('id')}.`;
      report(new UserError(cause, 'Give each task its own id.'));
    } else byId.set(id, draft);
    for (const { name } of draft.groups ?? []) groups.get(name)?.push(id) ?? groups.set(name, [id]);
  }

  const resolve = referenceResolver(
    drafts.map((draft) => draft.task),
    groups,
  );
  const dependencies = new Map<string, Set<string>>();
  let count = 0;
  const link = (id: string, dependency: string): void => {
    if (++count > limits.dependencies) throw pastLimit(byId.get(id)?.place('id') ?? id, 'dependencies');
    dependencies.get(id)?.add(dependency) ?? dependencies.set(id, new Set([dependency]));
  };
  const linkIfKnown = (id: string, others: string[] | null): void => {
    for (const other of others ?? []) if (other !== id) link(id, other);
  };
  const known = (draft: Draft, field: 'dependsOn' | 'blocks', reference: string): string[] => {
    const ids = resolve(reference);
    if (ids) return ids;
    const claim = `${draft.task.id} ${field === 'blocks' ? 'blocks' : 'depends on'} "${reference.slice(0, 200)}"`;
    const fix = 'Write the id of one task in the list, or remove the dependency.';
    report(new UserError(`${draft.place(field)}: ${claim}, which is an unknown task.`, fix));
    return [];
  };
  for (const draft of drafts) {
    const { id, dependsOn } = draft.task;
    for (const reference of dependsOn) for (const other of known(draft, 'dependsOn', reference)) link(id, other);
    for (const reference of draft.blocks ?? []) for (const other of known(draft, 'blocks', reference)) link(other, id);
    for (const reference of draft.mentions ?? []) linkIfKnown(id, resolve(reference));
    for (const group of draft.groups ?? []) {
      for (const reference of group.dependsOn) linkIfKnown(id, groups.get(reference) ?? resolve(reference));
    }
  }

  const tasks = drafts.map(({ task }) => ({ ...task, dependsOn: [...(dependencies.get(task.id) ?? [])] }));
  for (const cycle of findCycles(tasks)) {
    report(cycleFault(cycle, byId.get(cycle[0] ?? '')?.place('dependsOn') ?? ''));
  }
  return tasks;
}
