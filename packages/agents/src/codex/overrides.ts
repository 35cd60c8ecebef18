import type { SessionRequest } from '../adapter.ts';
import { chooseEffort } from '../launch/model.ts';

/** What a session sets over the user's `config.toml`, as `key=value`. */
export function overrides(request: SessionRequest): string[] {
  const effort = chooseEffort(request);
  return [
    'tools.update_plan.enabled=true',
    // Or it waits for the network for ever, and never says that it failed.
    'features.unbounded_connection_retries=false',
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'approval_policy="never"',
    ...(request.cwd ? [`projects={${JSON.stringify(request.cwd)}={trust_level="trusted"}}`] : []),
    ...(effort ? [`model_reasoning_effort="${effort}"`] : []),
    ...(request.thinking === false ? ['model_reasoning_summary="none"', 'hide_agent_reasoning=true'] : []),
  ];
}
