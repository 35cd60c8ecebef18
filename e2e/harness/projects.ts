import { createRepository, type TestRepository } from '@ralphd/testkit';

export interface Story {
  id: string;
  title?: string;
  dependsOn?: string[];
  [field: string]: unknown;
}

/** The text of a `prd.json`. */
export function prd(stories: (string | Story)[]): string {
  const userStories = stories
    .map((story) => (typeof story === 'string' ? { id: story } : story))
    .map(({ id, ...fields }) => ({
      id,
      title: `Do ${id}`,
      acceptanceCriteria: [`${id} works`],
      passes: false,
      ...fields,
    }));
  return `${JSON.stringify({ name: 'sample', userStories }, null, 2)}\n`;
}

/** Red while any file named `broken*` is in the project's folder. It costs one shell, where `npm test` costs Node twice. */
export const quickCheck = 'for file in broken*; do [ -e "$file" ] && echo "found $file" && exit 1; done; exit 0';

export function taskProject(stories: (string | Story)[], files: Record<string, string> = {}): TestRepository {
  return createRepository({ 'prd.json': prd(stories), ...files });
}

/** The subjects of a branch's commits beyond `main`, oldest first. */
export function landedOn(project: TestRepository, branch: string): string[] {
  return project.git('log', '--reverse', '--format=%s', `main..${branch}`).split('\n').filter(Boolean);
}
