import { runShell } from '../host/run.ts';
import { ok, type Probe, problem } from './probe.ts';

/** The user's own. Neither a command nor its output is shown, since either may hold a secret. */
export const ownProbes: Probe = ({ settings, env, projectDir, timeoutMs }) =>
  Promise.all(
    settings.preflight.probes.map(async ({ name, command, fix, required }) => {
      const { failure } = await runShell(command, { env, cwd: projectDir, timeoutMs });
      if (!failure) return ok(name, 'Its command passed.');
      return problem(
        required === false ? 'warn' : 'fail',
        name,
        `Its command ${failure}.`,
        fix ?? 'Run its command in a terminal to see why.',
      );
    }),
  );
