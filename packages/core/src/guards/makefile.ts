interface Rule {
  targets: string[];
  prerequisites: string[];
  recipe: string[];
}

/** As much of a makefile as it takes to see what a target runs. Both sides of a conditional are kept. */
export interface Makefile {
  rules: Rule[];
  /** The words of every assignment to each variable. */
  variables: Map<string, string[]>;
  includes: string[];
}

const assignment = /^(?:[^:=]+: *)?(?:(?:export|override) +)*([\w.-]+)\s*(?::{1,3}|[?+!])?=(.*)/;
const ruleHead = /^([^:=]+)::?([^;]*)(?:;(.*))?/;

export function parseMakefile(text: string): Makefile {
  const makefile: Makefile = { rules: [], variables: new Map(), includes: [] };
  const flat = text
    .replaceAll('\\\n', ' ')
    .replace(
      /^define +(\S+).*\n([\s\S]*?)^endef/gm,
      (_, name, body: string) => `${name} = ${body.replaceAll('\n', ' ; ')}`,
    );
  for (const line of flat.split('\n')) {
    if (line.startsWith('\t')) {
      if (!/^\s*(?:#|$)/.test(line)) makefile.rules.at(-1)?.recipe.push(line.trim());
      continue;
    }
    const code = line.replace(/#.*/, '').trim();
    const [, name, value] = assignment.exec(code) ?? [];
    const [, targets, prerequisites, inline] = ruleHead.exec(code) ?? [];
    if (name) makefile.variables.set(name, [...(makefile.variables.get(name) ?? []), ...wordsOf(value)]);
    else if (/^[-s]?include /.test(code)) makefile.includes.push(...wordsOf(code).slice(1));
    else if (targets) {
      const recipe = inline ? [inline.trim()] : [];
      makefile.rules.push({ targets: wordsOf(targets), prerequisites: wordsOf(prerequisites), recipe });
    }
  }
  return makefile;
}

export function variablesIn(text: string): string[] {
  return [...text.matchAll(/\$[({](?:call )?([\w.-]+)/g)].map((match) => match[1] ?? '');
}

function wordsOf(text = ''): string[] {
  return text.split(/\s+/).filter(Boolean);
}
