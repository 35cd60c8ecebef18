import { delimiter, isAbsolute } from 'node:path';

export type GitSettings = Record<string, string>;
export type Variables = Record<string, string | undefined>;

/** These say who the user is, where their settings are, and how they reach a remote. The others can redirect git. */
const harmlessGitVariable =
  /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(AUTHOR|COMMITTER)_(NAME|EMAIL)|EXEC_PATH|ASKPASS|SSH.*|SSL_.*|PROXY_.*)$/;

const standingSettings: GitSettings = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.fsync': 'objects,reference,index',
  'core.filesRefLockTimeout': '1000',
  'core.quotePath': 'false',
  'core.safecrlf': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'submodule.recurse': 'false',
  'user.useConfigOnly': 'true',
};

export function withoutRedirection(variables: Variables): Variables {
  const kept = Object.entries(variables).filter(([name]) => !name.startsWith('GIT_') || harmlessGitVariable.test(name));
  // Git runs inside the lane, where a relative PATH entry would find the agent's programs.
  const path = variables.PATH?.split(delimiter).filter(isAbsolute).join(delimiter);
  return { ...Object.fromEntries(kept), ...(path === undefined ? {} : { PATH: path }) };
}

export function gitEnvironment(variables: Variables, settings: GitSettings): Variables {
  const entries = Object.entries({ ...standingSettings, ...settings });
  const numbered = entries.flatMap(([key, value], position) => [
    [`GIT_CONFIG_KEY_${position}`, key],
    [`GIT_CONFIG_VALUE_${position}`, value],
  ]);
  return {
    GIT_LITERAL_PATHSPECS: '1',
    ...variables,
    ...Object.fromEntries(numbered),
    GIT_CONFIG_COUNT: String(entries.length),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}
