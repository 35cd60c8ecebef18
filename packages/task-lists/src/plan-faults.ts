import { describeError, type Plan, type ReadProjectFile, type TaskSpec, UserError } from '@ralphd/contracts';
import { readJsonList } from './json/json-list.ts';
import { linkTasks, type ReportFault } from './link-tasks.ts';
import { canNameFile, planPaths, specName, specPath } from './plan-files.ts';
import { readSource } from './source.ts';

function documentFaults({ prd, summary }: Pick<Plan, 'prd' | 'summary'>): string[] {
  return [
    ...(prd.trim() ? [] : [`${planPaths.prd} is missing or empty. Write the requirements there.`]),
    ...(summary.trim() ? [] : [`${planPaths.summary} is missing or empty. Write a short summary of the PRD there.`]),
  ];
}

function taskFaults(tasks: TaskSpec[]): string[] {
  if (tasks.length === 0) return [`${planPaths.list} has no tasks. Add at least one.`];
  const faults: string[] = [];
  const idsBySpec = new Map<string, string>();
  for (const { id, title, status, criteria } of tasks) {
    const spec = specName(id).toLowerCase();
    const other = idsBySpec.get(spec) ?? id;
    idsBySpec.set(spec, id);
    if (!canNameFile(id)) faults.push(`The id "${id}" can't name a spec file. Use an id such as TASK-1.`);
    if (other !== id) faults.push(`The ids "${other}" and "${id}" name the same spec file. Change one.`);
    if (!title.trim()) faults.push(`${id} has no title. Give it one.`);
    if (status === 'open' && !criteria.some((criterion) => criterion.trim())) {
      faults.push(`${id} has no acceptance criteria. Add at least one.`);
    }
  }
  return faults;
}

/** Everything that keeps a plan from being approved. */
export function planFaults(plan: Plan): string[] {
  const faults = [...documentFaults(plan), ...taskFaults(plan.tasks)];
  const drafts = plan.tasks.map((task, index) => ({ task, place: () => `Task ${index + 1} of the plan` }));
  linkTasks(drafts, (fault) => faults.push(describeError(fault)));
  return faults;
}

async function readPlannedTasks(read: ReadProjectFile, faults: string[]): Promise<TaskSpec[]> {
  const source = await readSource(planPaths.list, read);
  if (!source) throw new UserError(`${planPaths.list} is missing.`, 'Write the list of tasks there.');
  const report: ReportFault = (fault) => faults.push(describeError(fault));
  const { list, members } = await readJsonList(source, read, report);
  for (const { task, entry, spec, place } of members) {
    if (entry.id === undefined) faults.push(`${place('id')}: "${task.title}" has no id. Give it one such as TASK-1.`);
    else if (!spec && task.status === 'open' && canNameFile(task.id)) {
      faults.push(`${task.id} has no spec. Write ${specPath(task.id)}, and name it in specFilePath.`);
    }
  }
  for (const fault of taskFaults(list.tasks)) faults.push(fault);
  return list.tasks;
}

/** Reads the files that a planner wrote. It lists every fault, so that one repair can mend them all. */
export async function readPlan(read: ReadProjectFile): Promise<{ plan: Plan } | { faults: string[] }> {
  const documents = { prd: (await read(planPaths.prd)) ?? '', summary: (await read(planPaths.summary)) ?? '' };
  const faults = documentFaults(documents);
  try {
    const tasks = await readPlannedTasks(read, faults);
    return faults.length > 0 ? { faults } : { plan: { ...documents, tasks } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { faults: [...faults, describeError(error)] };
  }
}
