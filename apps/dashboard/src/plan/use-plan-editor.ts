import type { Plan, TaskSpec } from '@ralphd/contracts';
import { useMutation } from '@tanstack/react-query';
import { client } from '../daemon/client.ts';
import { refresh } from '../daemon/queries.ts';

export interface PlanEditor {
  plan: Plan;
  isPending: boolean;
  error: Error | null;
  save: (tasks: TaskSpec[], onSaved?: () => void) => void;
}

/** An edit shows at once and is saved in its turn. One that the daemon refuses is taken back. */
export function usePlanEditor(loopId: string, saved: Plan): PlanEditor {
  const { mutate, variables, isPending, error } = useMutation({
    mutationFn: (plan: Plan) => client.savePlan({ loopId, plan }),
    scope: { id: `plan ${loopId}` },
    onSettled: () => refresh('getPlan'),
  });
  return {
    plan: isPending ? variables : saved,
    isPending,
    error,
    save: (tasks, onSaved) => mutate({ ...saved, tasks }, { onSuccess: onSaved }),
  };
}
