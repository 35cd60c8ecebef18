import { hasEnded, UserError } from '@ralphd/contracts';
import { execa } from 'execa';
import { mergeLoop, refuseFlagged } from '../steps/merge.ts';
import { pullRequestBody, pullRequestTitle } from '../views/pull-request.ts';
import type { Handlers } from './handlers.ts';
import { goOn } from './loop-control.ts';

export const deliveryCommands = {
  async mergeLoop(daemon, { loopId, env }) {
    const { id, unmerged, landings, settings, state } = daemon.store.loops.get(loopId);
    if (!unmerged && landings === 0) return { message: 'Nothing has landed, so there is nothing to merge.' };
    const message = await daemon.workplaces.visit(id, mergeLoop);
    if (!hasEnded(state)) daemon.engine.apply(id);
    if (state !== 'complete' || !unmerged || settings.release.deploy === undefined) return { message };
    await goOn(daemon, id, env, () => {});
    return { message: `${message} The release is next: follow it with \`ralphd loop attach ${id}\`.` };
  },

  openPullRequest(daemon, { loopId, env: given }) {
    const { store } = daemon;
    const { id, branch, landings, unmerged, pullRequest } = store.loops.get(loopId);
    return daemon.workplaces.visit(id, async (workplace) => {
      const { repository, project } = workplace.site;
      refuseFlagged(store, id);
      if (landings === 0 && !unmerged)
        throw new UserError('Nothing has landed, so there is nothing to propose.', 'Wait for a landing.', 'conflict');
      const remote = await repository.remote();
      if (!remote) throw new UserError('The repository has no remote.', 'Add one with `git remote add origin URL`.');
      const env = given ?? (await workplace.reach()).env;
      await repository.push(remote.name, branch, env);
      if (pullRequest !== null) return { url: pullRequest };

      const title = pullRequestTitle(daemon, id);
      const options = {
        cwd: project.path,
        env,
        extendEnv: false,
        input: pullRequestBody(daemon, id),
        timeout: 60_000,
        reject: false,
      } as const;
      const gh = await execa('gh', ['pr', 'create', `--head=${branch}`, `--title=${title}`, '--body-file=-'], options);
      if (gh.code === 'ENOENT')
        throw new UserError(
          `${branch} is pushed, but gh is not installed.`,
          'Install the GitHub CLI, then run `gh auth login`.',
        );
      // gh names the pull request that is there already when it refuses a second.
      const url = /https?:\/\/\S+\/pull\/\d+/.exec(`${gh.stdout}\n${gh.stderr}`)?.[0];
      if (url === undefined)
        throw new UserError(
          `${branch} is pushed, but gh opened no pull request: ${gh.stderr.trim()}`,
          'Check `gh auth status`, and try again.',
        );
      store.loops.update(id, { pullRequest: url });
      store.events.add(id, { topic: 'landing', level: 'good', text: `Opened ${url}` });
      return { url };
    });
  },
} satisfies Partial<Handlers>;
