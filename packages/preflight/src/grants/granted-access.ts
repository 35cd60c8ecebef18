import { type Access, combineAccess, type Environment } from '@ralphd/contracts';
import { namedVariables, type ProjectNeeds } from '../needs/project-needs.ts';
import { services, storedLogin } from '../needs/services.ts';
import { readVariables, type Variables, valuesOf } from '../needs/variables.ts';
import { userNpmrc } from '../registries/node.ts';
import { databasesOf } from './databases.ts';
import { hostGrant, isDeployCredential, loginGrant, npmLoginGrant, variableGrant } from './grants.ts';
import { linkVariables } from './vercel-link.ts';

/** What the approved grants open in the sandbox. Release steps get all of it; the agent, all but deploy credentials. */
export function grantedAccess(
  needs: ProjectNeeds,
  approved: ReadonlySet<string>,
  env: Environment,
): { agent: Partial<Access>; release: Partial<Access> } {
  const variables = readVariables(needs.projectDir, env);
  const named = namedVariables(needs).map(({ name }) => name);
  // Settings may call a service that the repository shows no sign of, so each one's grants are honoured.
  const offered = [...named, ...services.flatMap(({ cli, key }) => cli?.token ?? key ?? [])];
  const secrets = offered.filter((name) => approved.has(variableGrant(name).key));
  // As a variable, a committed value would override `.env.test` and `.env.production`.
  const isCommitted = (name: string): boolean => needs.committedFiles.includes(variables.get(name)?.files[0] ?? '');
  const published = named.filter((name) => isPublic(name, variables) && !isCommitted(name));

  const hosts = [
    ...services.flatMap((service) => service.hosts),
    ...needs.mcpServers.flatMap((server) => (server.kind === 'remote' ? [server.host] : [])),
    ...needs.registries.map(({ name }) => name),
    ...databasesOf(needs, variables).flatMap((database) => database.webHosts),
  ];
  const logins = (forRelease: boolean): Partial<Access>[] =>
    services.flatMap((service) => {
      const { cli } = service;
      if (!cli || Boolean(cli.deploys) !== forRelease || !approved.has(loginGrant(service, cli).key)) return [];
      const files = storedLogin(cli, env);
      return [{ readable: files, writable: cli.refreshes ? files : [] }];
    });
  const agent = combineAccess(
    {
      hosts: hosts.filter((host) => approved.has(hostGrant(host).key)),
      env: valuesOf(variables, [...published, ...secrets.filter((name) => !isDeployCredential(name))]),
    },
    approved.has(npmLoginGrant.key)
      ? { readable: [userNpmrc(env)], env: { npm_config_userconfig: userNpmrc(env) } }
      : {},
    ...logins(false),
  );
  const deploying = {
    ...linkVariables(needs.projectDir, variables),
    ...valuesOf(variables, secrets.filter(isDeployCredential)),
  };
  return { agent, release: combineAccess(agent, { env: deploying }, ...logins(true)) };
}

/** Frameworks send these to every visitor's browser, so they are no secret and need no approval. */
export function isPublic(name: string, variables: Variables): boolean {
  return (
    /^(NEXT_PUBLIC|NUXT_PUBLIC|EXPO_PUBLIC|REACT_APP|VITE)_/.test(name) && variables.get(name)?.isExpanded === false
  );
}
