import { posix } from 'node:path';
import { type ReadProjectFile, UserError } from '@ralphd/contracts';
import type { ReportFault } from '../link-tasks.ts';
import { markdownSpec } from '../markdown/markdown-spec.ts';
import { canNameFile, specName } from '../plan-files.ts';
import { mapInBatches, pathInProject, readSource, type Source } from '../source.ts';
import type { Entry } from './entries.ts';
import { keysOf } from './fields.ts';
import { isObject, JsonDocument, type JsonObject } from './json-document.ts';

/** The file that holds a task's details. A Markdown one has no document, and is never written. */
export interface Spec {
  source: Source;
  object: JsonObject;
  document?: JsonDocument;
}

/** The key and path of an entry's spec. A `file` may be one that the task works on, so it must look like a spec. */
export function pointerOf({ object, id }: Entry): { key: string; path: string } | undefined {
  for (const key of keysOf(object, 'spec')) {
    const path = object[key];
    if (typeof path !== 'string' || !/^.*\.(json|md|markdown)$/i.test(path)) continue;
    if (/spec|task/i.test(key) || /(^|[\\/])tasks?[\\/]/i.test(path)) return { key, path };
    if (id !== undefined && specName(posix.parse(path).name) === specName(id)) return { key, path };
  }
  return undefined;
}

function parseSpec(source: Source): Spec {
  if (!/\.json$/i.test(source.path)) return { source, object: markdownSpec(source) };
  const document = new JsonDocument(source);
  if (isObject(document.value)) return { source, document, object: document.value };
  throw new UserError(`${document.place([])}: this spec is not an object.`, 'Write it as {"description": "…"}.');
}

/** Past this many tasks, a spec with no pointer is looked for only under the names that have found one. */
const fullySearched = 100;

const specNames: ((id: string) => string)[] = [
  (id) => `${specName(id)}.json`,
  (id) => `${id}.json`,
  (id) => `${specName(id)}.md`,
  (id) => `${id}.md`,
];

/** Each entry's spec: by its pointer, from the project's folder or the list's, and else by its id. */
export async function readSpecs(
  list: Source,
  entries: Entry[],
  read: ReadProjectFile,
  report: ReportFault,
): Promise<(Spec | undefined)[]> {
  const folder = posix.dirname(list.path);
  const findsById = folder === '.agent' || /^tasks\.json$/i.test(posix.basename(list.path));
  const pointers = entries.map(pointerOf);
  if (!findsById && !pointers.some(Boolean)) return [];

  const loaded = new Map<string, Promise<Spec | undefined>>();
  const provenNames = new Set<(id: string) => string>();

  async function load(path: string): Promise<Spec | undefined> {
    const source = await readSource(path, read);
    try {
      return source ? parseSpec(source) : undefined;
    } catch (error) {
      if (!source || !(error instanceof UserError)) throw error;
      report(error);
      return { source, object: {} };
    }
  }

  function specAt(path: string | null): Promise<Spec | undefined> | undefined {
    if (path === null || path === list.path) return undefined;
    if (!loaded.has(path)) loaded.set(path, load(path));
    return loaded.get(path);
  }

  return mapInBatches(entries, async ({ id }, index) => {
    const pointer = pointers[index]?.path;
    const pointed =
      pointer && ((await specAt(pathInProject('.', pointer))) ?? (await specAt(pathInProject(folder, pointer))));
    if (pointed) return pointed;
    if (!findsById || id === undefined || !canNameFile(id)) return undefined;
    const likelyNames = provenNames.size > 0 ? [...provenNames] : specNames.slice(0, 1);
    for (const name of index < fullySearched ? specNames : likelyNames) {
      const spec = await specAt(`${folder === '.' ? '' : `${folder}/`}tasks/${name(id)}`);
      if (!spec) continue;
      provenNames.add(name);
      return spec;
    }
    return undefined;
  });
}
