import type { PreflightItem } from '@ralphd/contracts';
import { reachedLines } from './commands/manifest.ts';
import { calledPrograms } from './commands/shell-text.ts';
import { runShell } from './host/run.ts';
import { readVariables } from './needs/variables.ts';
import { agentBrowserProbe, browserProbe } from './probes/browser.ts';
import { ownProbes } from './probes/own-probes.ts';
import type { PreflightInput, Probe, ProbeContext } from './probes/probe.ts';
import { checksProbe, contextProbe, mcpProbe, registryProbe, unreadableProbe } from './probes/project.ts';
import { serviceProbes } from './probes/services.ts';
import { toolchainProbe } from './probes/toolchains.ts';
import { databaseProbe, validationProbe, variablesProbe } from './probes/variables.ts';

const probes: Probe[] = [
  toolchainProbe,
  registryProbe,
  browserProbe,
  agentBrowserProbe,
  ...serviceProbes,
  mcpProbe,
  variablesProbe,
  validationProbe,
  databaseProbe,
  unreadableProbe,
  contextProbe,
  checksProbe,
  ownProbes,
];

/** No loop can run without these, so a waiver would only move the failure, or hide a missing sandbox. */
const neverWaived = ['sandbox', 'git'];
const fixTimeoutMs = 5 * 60_000;

export async function runPreflight(input: PreflightInput): Promise<PreflightItem[]> {
  const [others, own] = await Promise.all([Promise.all(input.others).then((lists) => lists.flat()), probeAll(input)]);
  const fixes = input.fix ? await runFixes([...others, ...own], input) : new Map<string, string | null>();
  const items = fixes.size > 0 ? [...others, ...(await probeAll(input))] : [...others, ...own];

  const waived = input.settings.preflight.waive
    .map((name) => name.trim().toLowerCase())
    .filter((name) => !neverWaived.includes(name));
  return items.map((item) => {
    const notes = [item.detail];
    if (item.fixable && item.fix && fixes.has(item.fix)) {
      const failure = fixes.get(item.fix);
      notes.push(
        failure
          ? `The fix ${failure}.`
          : others.includes(item)
            ? 'The fix ran; check again.'
            : "The fix ran, but didn't mend it.",
      );
    }
    const names = [item.name, ...item.name.split(' or ')].map((name) => name.toLowerCase());
    const isWaived = item.status === 'fail' && names.some((name) => waived.includes(name));
    if (isWaived) notes.push('Waived in settings.');
    return { ...item, status: isWaived ? 'warn' : item.status, detail: notes.join(' ') };
  });
}

async function probeAll(input: PreflightInput): Promise<PreflightItem[]> {
  const context = toContext(input);
  const items = (await Promise.all(probes.map((probe) => probe(context)))).flat();
  // Two variables often point at one database.
  return [...new Map(items.map((item) => [`${item.name}\n${item.status}`, item])).values()];
}

/** One at a time, since two installs may share a folder. Gives each command's failure, or null. */
async function runFixes(
  items: PreflightItem[],
  { env, projectDir }: PreflightInput,
): Promise<Map<string, string | null>> {
  const failures = new Map<string, string | null>();
  for (const { status, fixable, fix } of items) {
    if (status === 'ok' || !fixable || !fix || failures.has(fix)) continue;
    failures.set(fix, (await runShell(fix, { env, cwd: projectDir, timeoutMs: fixTimeoutMs })).failure);
  }
  return failures;
}

function toContext(input: PreflightInput): ProbeContext {
  const { settings, commands, needs } = input;
  const checks = (settings.checks ?? commands.checks).map((check) =>
    typeof check === 'string' ? check : check.command,
  );
  const dev = (settings.dev ?? commands.dev) || null;
  const reached = (lines: (string | false | null | undefined)[]): string[] =>
    lines.flatMap((line) => (line ? reachedLines(line, needs.scripts) : []));
  const inLane = [settings.setup ?? commands.setup?.command, ...checks, dev, settings.teardown].filter(
    (line) => typeof line === 'string',
  );
  const release = reached([settings.release.deploy, settings.release.check]);
  const fetching = [...reached(inLane), ...release].filter((line) => /\b(npx|bunx|pnpx|dlx)\b/.test(line));
  return {
    ...input,
    variables: readVariables(input.projectDir, input.env),
    loop: { checks, dev, inLane },
    calls: {
      inLane: sureCalls(reached(inLane)),
      release: sureCalls(release),
      fetched: fetching.flatMap(calledPrograms),
    },
  };
}

/** A line with a fallback or a condition may get by without the programs that it names. */
function sureCalls(lines: string[]): string[] {
  return lines.filter((line) => !/\|\||\bif\s/.test(line)).flatMap(calledPrograms);
}
