import type { Loop } from '@ralphd/contracts';
import { table } from './layout.ts';
import { ago, badge, cost, progress, situation } from './wording.ts';

export function loopTable(loops: Loop[], withProject: boolean): string[] {
  const rows = loops.map((loop) => [
    loop.id,
    withProject ? `${loop.project.name}: ${loop.name}` : loop.name,
    badge(loop.state),
    progress(loop) + (loop.landings > 0 && loop.verification ? `, ${loop.verification}` : ''),
    cost(loop),
    ago(loop.createdAt),
    situation(loop),
  ]);
  const headings = ['ID', 'NAME', 'STATE', 'PROGRESS', 'COST', 'STARTED', 'NOW'];
  return table(headings, rows, 'No loops yet. Start one with `ralphd run "OUTCOME"`, or try `ralphd demo`.');
}
