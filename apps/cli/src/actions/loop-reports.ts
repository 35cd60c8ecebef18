import type { Loop, LoopDetail } from '@ralphd/contracts';
import prettyBytes from 'pretty-bytes';
import type { Daemon } from '../daemon/daemon.ts';
import { columns, facts, indent, section } from '../terminal/layout.ts';
import { loopHeader, loopSummary } from '../terminal/loop-summary.ts';
import { loopTable } from '../terminal/loop-table.ts';
import { type JsonFlag, report } from '../terminal/output.ts';
import { printable } from '../terminal/printable.ts';
import { duration } from '../terminal/wording.ts';
import { inLoop, type LoopInput, projectHere } from './scope.ts';

const loopsPerPage = 1000;

export async function listLoops(daemon: Daemon, input: JsonFlag & { all?: boolean }): Promise<void> {
  const client = await daemon.connect();
  const project = input.all ? null : await projectHere(client);
  const loops: Loop[] = [];
  let page: Loop[];
  do {
    page = await client.listLoops({ projectId: project?.id, before: loops.at(-1)?.createdAt, limit: loopsPerPage });
    loops.push(...page);
  } while (page.length === loopsPerPage);
  report(input, loops, (loops) => loopTable(loops, !project));
}

export async function showLoop(daemon: Daemon, input: LoopInput): Promise<void> {
  const { client, loopId } = await inLoop(daemon, input);
  const [loop, diskUse, iterations, { address }] = await Promise.all([
    client.getLoop({ loopId }),
    client.getDiskUse({ loopId }),
    client.listIterations({ loopId, limit: 200 }),
    daemon.ensure(),
  ]);
  report(input, { ...loop, diskUse }, (loop) => [
    ...loopHeader(loop, address.url),
    ...section('Use', use(loop, diskUse)),
    ...section(
      "The agent's to-do list",
      columns(loop.todos.map(({ status, text }) => [status.replace('_', ' '), text])),
    ),
    ...section(
      'Notes',
      loop.notes.flatMap(({ text, deliveredTo }) => [
        deliveredTo ? `Delivered to iteration ${deliveredTo.number}:` : 'Not delivered yet:',
        ...indent(text),
      ]),
    ),
    ...loopSummary(loop, printable(iterations)),
  ]);
}

function use(loop: LoopDetail, disk: { lanes: number; logs: number }): string[] {
  const activities = Object.entries(loop.timeByActivity).toSorted(([, a], [, b]) => b - a);
  return facts({
    Tokens: loop.tokens > 0 && loop.tokens.toLocaleString('en'),
    Time: activities.map(([activity, ms]) => `${activity} ${duration(ms)}`).join(', '),
    'Per iteration': loop.averageIterationMs !== null && duration(loop.averageIterationMs),
    Remaining: loop.remainingMs !== null && loop.remainingMs > 0 && `about ${duration(loop.remainingMs)}`,
    Disk: `lanes ${prettyBytes(disk.lanes)}, logs ${prettyBytes(disk.logs)}`,
    'Pull request': loop.pullRequest,
  });
}
