import { prd } from '@ralphd/e2e';

export const taskIds = (count: number): string[] => Array.from({ length: count }, (_, index) => `T${index + 1}`);

export function prdList(count: number): Record<string, string> {
  return { 'prd.json': prd(taskIds(count)) };
}

/** PageAI's form: a lookup table, and one spec file for each task. */
export function specList(count: number): Record<string, string> {
  const table = taskIds(count).map((id) => ({
    id,
    title: `Do ${id}`,
    specFilePath: `.agent/tasks/${id}.json`,
    passes: false,
  }));
  const specs = table.map(({ id, title, specFilePath }) => [
    specFilePath,
    JSON.stringify({ id, title, acceptanceCriteria: [`${id} works`] }),
  ]);
  return { '.agent/tasks.json': JSON.stringify(table, null, 2), ...Object.fromEntries(specs) };
}

/** Source files of 2 KB, a hundred to a folder. */
export function sourceFiles(count: number): Record<string, string> {
  const file = (index: number): [string, string] => [
    `src/${Math.floor(index / 100)}/${index}.ts`,
    `export const value = ${index};\n`.repeat(80),
  ];
  return Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)));
}
