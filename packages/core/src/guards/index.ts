import type { Check, FileChange, ReadProjectFile } from '@ralphd/contracts';
import { alteredParts } from './check-parts.ts';
import { lostTests } from './lost-tests.ts';
import { protectedAmong } from './protected-paths.ts';
import { listed } from './sentences.ts';
import { openVersions } from './versions.ts';

interface GuardInput {
  /** Paths are from the project's folder, so one outside it begins with `../`. */
  changes: FileChange[];
  before: ReadProjectFile;
  after: ReadProjectFile;
  checks: (Check & { predatesLoop: boolean })[];
  protect: string[];
}

/** Sentences for a person, about the work. */
export interface GuardFindings {
  /** These need a judgment before the work lands. */
  blocking: string[];
  /** The work lands, and these need a judgment before the loop completes or merges. */
  flags: string[];
}

/** Finds where a piece of work weakens what judges it. */
export async function guardChanges({ changes, before, after, checks, protect }: GuardInput): Promise<GuardFindings> {
  const findings: GuardFindings = { blocking: [], flags: [] };
  if (changes.length === 0) return findings;
  const versions = openVersions(changes, before, after);
  for (const check of checks) {
    const parts = await alteredParts(check.command, versions);
    if (parts.length === 0) continue;
    if (check.predatesLoop) findings.blocking.push(`It changes the check "${check.name}": ${listed(parts)}.`);
    else findings.flags.push(`It changes the check "${check.name}", which this loop added: ${listed(parts)}.`);
  }
  const touched = protectedAmong([...versions.changed.keys()], protect);
  if (touched.length > 0) findings.blocking.push(`It changes what is protected: ${listed(touched)}.`);
  findings.flags.push(...(await lostTests(versions)));
  return findings;
}
