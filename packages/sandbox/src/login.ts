import { dirname } from 'node:path';
import type { Environment } from '@ralphd/contracts';
import { holdsLogin, homeOf } from './environment.ts';
import type { InteractiveRequest } from './launcher.ts';
import { looksLikeFile } from './view/placeholders.ts';

/**
 * A login is handed back as a command line, so it gets no secret. It shares this machine's network, since a browser
 * must reach its callback port. It may write beside each writable file, since the login's file may not exist yet.
 */
export function forLogin(request: InteractiveRequest): InteractiveRequest {
  const harmless = (env: Environment): Environment =>
    Object.fromEntries(
      Object.entries(env).filter(([name, value]) => !/key|token|secret|pass|auth/i.test(name) && !holdsLogin(value)),
    );
  const { access } = request.policy;
  const folders = access.writable.filter(looksLikeFile).map(dirname);
  const writable = [...access.writable, ...folders.filter((folder) => folder !== homeOf(request.userEnv))];
  return {
    ...request,
    userEnv: harmless(request.userEnv),
    policy: { ...request.policy, openNetwork: true, access: { ...access, writable, env: harmless(access.env) } },
  };
}
