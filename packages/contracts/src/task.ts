import { z } from 'zod';
import { AgentChoice } from './agent.ts';

/** A task as the user's file states it, whatever the file's format. */
export const TaskSpec = z.object({
  /** The id in the user's file, or a stable one made from the text where the file has none. */
  id: z.string().min(1),
  title: z.string().min(1),
  status: z.enum(['open', 'done', 'cancelled']),
  /** Lower goes first. Ties go by dependants, then by position. */
  priority: z.number(),
  dependsOn: z.array(z.string()),
  description: z.string(),
  steps: z.array(z.string()),
  criteria: z.array(z.string()),
  /** The spec's other fields, as text for the agent. */
  notes: z.string(),
  category: z.string().optional(),
  /** The task's own check: a shell command. */
  check: z.string().optional(),
  /** Pages of the app to open after the checks, such as `/settings`. */
  pages: z.array(z.string()),
  /** Under a heading such as "Optional": it doesn't keep a loop from completing. */
  optional: z.boolean(),
  choice: AgentChoice,
});
export type TaskSpec = z.infer<typeof TaskSpec>;

export const TaskEdit = TaskSpec.pick({
  title: true,
  priority: true,
  dependsOn: true,
  description: true,
  steps: true,
  criteria: true,
  check: true,
}).partial();
export type TaskEdit = z.infer<typeof TaskEdit>;

export const NewTask = TaskEdit.required({ title: true });
export type NewTask = z.infer<typeof NewTask>;

/** What a planner wrote, while a person reviews it. The order of `tasks` is their order in the list. */
export const Plan = z.object({ prd: z.string(), summary: z.string(), tasks: z.array(TaskSpec) });
export type Plan = z.infer<typeof Plan>;
