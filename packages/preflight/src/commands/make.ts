import type { Check, ReadProjectFile } from '@ralphd/contracts';
import { check } from './project-commands.ts';
import { isPlaceholder } from './shell-text.ts';

interface Rule {
  prerequisites: string[];
  recipe: string[];
}

/** A recipe that calls `calls` repeats a check named `check`, where one was found. */
const repeats: { check: string; calls: RegExp }[] = [
  { check: 'test', calls: /\b(npm|pnpm|yarn|bun)( run)? test\b|\b(vitest|jest)\b/ },
  { check: 'lint', calls: /\b(npm|pnpm|yarn|bun)( run)? lint\b|\b(eslint|biome)\b/ },
  { check: 'cargo test', calls: /\bcargo\)? (test|check|nextest)\b/i },
  { check: 'cargo clippy', calls: /\bcargo\)? clippy\b/i },
  { check: 'go test', calls: /\bgo\)? (test|vet)\b/i },
  ...['pytest', 'ruff', 'mypy'].map((tool) => ({ check: tool, calls: new RegExp(`\\b${tool}\\b`, 'i') })),
];

/** The `lint`, `test` and `check` targets that do something beyond the checks in `found`. */
export async function makeChecks(read: ReadProjectFile, found: Check[]): Promise<Check[]> {
  const rules = parseRules((await read('GNUmakefile')) ?? (await read('Makefile')) ?? (await read('makefile')) ?? '');
  const repeated = repeats.filter((repeat) => found.some(({ name }) => name === repeat.check));
  const visited = new Set<string>();
  const addsWork = (target: string): boolean => {
    if (visited.has(target)) return false;
    visited.add(target);
    const rule = rules.get(target);
    if (!rule) return /[$./]/.test(target);
    const steps = rule.recipe.filter((line) => !isPlaceholder(line));
    if (steps.length === 0) return rule.prerequisites.map(addsWork).includes(true);
    return steps.some((line) => !repeated.some(({ calls }) => calls.test(line)));
  };
  return ['lint', 'test', 'check'].filter(addsWork).map((target) => check(`make ${target}`, `make ${target}`));
}

function parseRules(makefile: string): Map<string, Rule> {
  const rules = new Map<string, Rule>();
  let open: Rule[] = [];
  for (const line of makefile.replaceAll('\\\n', ' ').split('\n')) {
    const header = /^([^\s:=#][^:=#]*)::?(?![:=])([^;#=]*)(?:;(.*)|#.*)?$/.exec(line);
    if (header) {
      open = words(header[1]).map((target) => {
        const rule = rules.get(target) ?? { prerequisites: [], recipe: [] };
        rule.prerequisites.push(...words(header[2]));
        rules.set(target, rule);
        return rule;
      });
    }
    const step = (line.startsWith('\t') ? line : header?.[3])?.replace(/^[\s@+-]+/, '');
    if (step && !step.startsWith('#')) for (const rule of open) rule.recipe.push(step);
  }
  return rules;
}

function words(text = ''): string[] {
  return text.match(/\S+/g) ?? [];
}
