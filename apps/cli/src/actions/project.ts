import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Daemon } from '../daemon/daemon.ts';
import { type JsonFlag, printJsonArray, printStream, report } from '../terminal/output.ts';
import { printableJson } from '../terminal/printable.ts';
import { marks } from '../terminal/wording.ts';
import { inProject } from './scope.ts';
import { durationOf } from './settings-flags.ts';

export async function initProject(
  daemon: Daemon,
  input: JsonFlag & { skills?: boolean; force?: boolean },
): Promise<void> {
  const { client, projectId } = await inProject(daemon);
  const result = await client.initProject({ projectId, skills: input.skills, force: input.force, env: daemon.env });
  report(input, result, ({ written, kept }) => [
    ...written.map((file) => `${marks.good} Wrote ${file}`),
    ...kept.map((file) => `${marks.idle} Kept ${file}; --force replaces it`),
    'Next: `ralphd preflight`, then `ralphd run "OUTCOME"`.',
  ]);
}

export async function printReport(daemon: Daemon, input: JsonFlag & { since?: string }): Promise<void> {
  const since = durationOf('--since', input.since);
  const { client, projectId } = await inProject(daemon);
  report(input, await client.getReport({ projectId, since }), ({ markdown }) => markdown.trimEnd());
}

export async function exportHistory(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const { client, projectId } = await inProject(daemon);
  const { body } = await client.exportHistory({ projectId });
  async function* records(end: string): AsyncGenerator<string> {
    for await (const line of createInterface({ input: Readable.from(body ?? []) }))
      if (line) yield printableJson(line) + end;
  }
  await (flags.json ? printJsonArray(records('')) : printStream(records('\n')));
}
