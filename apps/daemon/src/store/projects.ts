import { basename } from 'node:path';
import type { Grant, Project } from '@ralphd/contracts';
import { and, desc, eq } from 'drizzle-orm';
import { found, param } from './conditions.ts';
import type { Database } from './database.ts';
import { newId } from './ids.ts';
import { grants, projects } from './schema.ts';

export function projectStore(db: Database) {
  const byId = db
    .select()
    .from(projects)
    .where(eq(projects.id, param('id')))
    .prepare();
  const grantsOf = db
    .select({ key: grants.key, title: grants.title, reach: grants.reach })
    .from(grants)
    .where(eq(grants.projectId, param('projectId')))
    .prepare();

  return {
    get: (id: string): Project => found(byId.get({ id }), `project ${id}`, 'List them with GET /api/projects.'),
    list: (): Project[] => db.select().from(projects).orderBy(desc(projects.createdAt)).all(),
    find: (path: string): Project | undefined => db.select().from(projects).where(eq(projects.path, path)).get(),
    add: (path: string): Project =>
      db
        .insert(projects)
        .values({ id: newId(), path, name: basename(path), createdAt: Date.now() })
        .returning()
        .get(),

    grants: (projectId: string): Grant[] => grantsOf.all({ projectId }),
    approved: (projectId: string): Set<string> => new Set(grantsOf.all({ projectId }).map(({ key }) => key)),
    approve(projectId: string, grant: Grant): void {
      db.insert(grants)
        .values({ projectId, ...grant })
        .onConflictDoNothing()
        .run();
    },
    revoke(projectId: string, key: string): void {
      db.delete(grants)
        .where(and(eq(grants.projectId, projectId), eq(grants.key, key)))
        .run();
    },
  };
}
