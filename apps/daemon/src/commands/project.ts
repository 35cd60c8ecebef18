import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { adapters } from '@ralphd/agents';
import { starterSettings } from '@ralphd/preflight';
import { findTaskList, type TextFile } from '@ralphd/task-lists';
import { yamlLayer } from '../settings/layer.ts';
import { settingsFile } from '../settings/load.ts';
import { settingsView } from '../views/settings.ts';
import { loginEnvironment } from '../workplace/login-environment.ts';
import { Reach } from '../workplace/reach.ts';
import { draftOf } from './draft.ts';
import type { Daemon, Handlers } from './handlers.ts';
import { writeToCheckout } from './write-checkout.ts';

export const projectCommands = {
  listProjects: ({ store }) => store.projects.list(),
  openProject: async ({ sites }, { path }) => (await sites.at(path)).project,
  getProjectSettings: async (daemon, { projectId }) => settingsView(daemon, await daemon.sites.of(projectId)),

  async saveProjectSettings(daemon, { projectId, file }) {
    const site = await daemon.sites.of(projectId);
    yamlLayer(settingsFile, file);
    writeToCheckout(site, [{ path: settingsFile, content: file }]);
    tell(daemon, projectId, `${settingsFile} was saved.`);
    return settingsView(daemon, site);
  },

  async initProject(daemon, { projectId, skills, force, env }) {
    const site = await daemon.sites.of(projectId);
    const files = site.checkoutFiles();
    const [commands, needs, taskFile] = await Promise.all([
      site.repository.head().then(({ tree }) => site.discover(tree)),
      new Reach(daemon, site, env ?? (await loginEnvironment())).needs(),
      findTaskList(files.read),
    ]);
    const schema = pathToFileURL(daemon.folders.installed('assets', 'ralphd.schema.json')).href;
    const settings = { path: settingsFile, content: starterSettings({ commands, needs, taskFile, schema }) };
    const wanted = [settings, ...(skills ? await skillFiles(daemon, site.project.path, env) : [])];
    const fresh = wanted.filter(({ path }) => force || files.exact(path) === null);
    writeToCheckout(site, fresh);
    tell(daemon, projectId, 'The project was initialised.');
    return {
      written: fresh.map(({ path }) => path),
      kept: wanted.filter((file) => !fresh.includes(file)).map(({ path }) => path),
    };
  },

  approveGrant(daemon, { projectId, grant }) {
    daemon.store.projects.approve(daemon.store.projects.get(projectId).id, grant);
    return { message: tell(daemon, projectId, `Approved: ${grant.title}.`) };
  },

  revokeGrant(daemon, { projectId, key }) {
    daemon.store.projects.revoke(projectId, key);
    return { message: tell(daemon, projectId, 'The approval is taken back, from the next iteration or check on.') };
  },
} satisfies Partial<Handlers>;

/** The project's live loops read their settings again. */
function tell({ store, workplaces }: Daemon, projectId: string, text: string): string {
  for (const loop of store.loops.live()) if (loop.projectId === projectId) workplaces.peek(loop.id)?.controls.outdate();
  store.events.add(null, { topic: 'project', level: 'quiet', text });
  return text;
}

async function skillFiles(daemon: Daemon, path: string, env: Record<string, string> | undefined): Promise<TextFile[]> {
  const { agent } = await draftOf(daemon, { path, env });
  return readdirSync(daemon.folders.installed('assets', 'skills')).map((skill) => ({
    path: `${adapters[agent].skillsFolder}/${skill}/SKILL.md`,
    content: readFileSync(daemon.folders.installed('assets', 'skills', skill, 'SKILL.md'), 'utf8'),
  }));
}
