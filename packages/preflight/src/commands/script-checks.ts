import type { Check } from '@ralphd/contracts';
import { reachedLines, type Scripts } from './manifest.ts';
import { type PackageManager, runScript, runText } from './package-manager.ts';
import { check } from './project-commands.ts';
import { isPlaceholder } from './shell-text.ts';

interface Kind {
  name: string;
  /** The usual script names, best first. */
  scripts: string[];
  /** Vaguer names, which count only when they run one of these tools. */
  vague?: { scripts: string[]; tools: RegExp };
}

const kinds: Kind[] = [
  {
    name: 'format',
    scripts: ['format', 'fmt', 'format:write', 'format:fix', 'prettier', 'format:check', 'fmt:check', 'prettier:check'],
  },
  {
    name: 'typecheck',
    scripts: ['typecheck', 'type-check', 'check-types', 'check:types', 'types:check', 'test:types', 'tsc'],
    vague: { scripts: ['check', 'types'], tools: /\b(svelte-check|astro check|tsc)\b/ },
  },
  {
    name: 'lint',
    scripts: ['lint', 'lint:check', 'eslint'],
    vague: { scripts: ['check'], tools: /\b(biome|eslint|oxlint)\b/ },
  },
  {
    name: 'health',
    scripts: ['fallow', 'knip'],
    vague: {
      scripts: ['health', 'deadcode', 'dead-code', 'unused', 'lint:unused', 'lint:knip'],
      tools: /\b(fallow|knip)\b/,
    },
  },
  { name: 'build', scripts: ['build'] },
  { name: 'test', scripts: ['test', 'test:ci', 'test:run', 'test:unit'] },
];

const neverEnds = /\b(nodemon|chokidar|onchange|tsc-watch|watchexec|cypress open|tsx watch)\b|\s--ui\b/;
const editsFiles = /\s--(write|fix|apply)\b|\bprettier\b[^&;|]*\s-w\b/;
const onlyReports = /\s--(check|list-different|dry-run)\b|\b(prettier|biome|dprint check)\b/;

function withoutWatching(text: string): string {
  return text
    .replace(/\s--watch-path[= ]\S+/g, '')
    .replace(/\s--watch(All|-all)?([= ]true)?(?=\s|$)(?! false)/g, '')
    .replace(/\bvitest (watch|dev)\b/g, 'vitest run')
    .replace(/(\b(?:tsc|mocha|vitest|ava|rollup|webpack|vite build)\b[^&;|]*?)\s-w(?=\s|$)/g, '$1')
    .replace(/\bng test\b(?![^&;|]*watch)/g, 'ng test --watch=false');
}

export function scriptChecks(scripts: Scripts, manager: PackageManager): Check[] {
  const taken = new Set<string>();
  return kinds.flatMap(({ name, scripts: usual, vague }) => {
    const recognised = vague?.scripts.filter((script) => vague.tools.test(scripts[script] ?? '')) ?? [];
    const candidates = [...usual, ...recognised].flatMap((script) => {
      const text = scripts[script];
      if (text === undefined || taken.has(script)) return [];
      const lines = reachedLines(text, scripts);
      const all = lines.join('\n');
      const watchesDeeper = lines.slice(1).some((line) => withoutWatching(line) !== line);
      if (isPlaceholder(text) || neverEnds.test(all) || watchesDeeper) return [];
      const once = withoutWatching(text);
      const command = once === text ? runScript(manager.name, script) : runText(manager, once);
      // A linter that mends files has judged the mended ones, so its edits must be kept like a formatter's.
      const formats = editsFiles.test(all) ? /format|lint/.test(name) : name === 'format' && !onlyReports.test(all);
      return [{ script, watches: once !== text, check: check(name, command, formats) }];
    });
    const unedited = candidates.filter(({ watches }) => !watches);
    const formatter = name === 'format' ? unedited.find((candidate) => candidate.check.formats) : undefined;
    const best = formatter ?? unedited[0] ?? candidates[0];
    if (best) taken.add(best.script);
    return best ? [best.check] : [];
  });
}
