import { hasEnded, type Output } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { section } from '../terminal/layout.ts';
import { loopTable } from '../terminal/loop-table.ts';
import { colors, type JsonFlag, report } from '../terminal/output.ts';
import { counted, marks } from '../terminal/wording.ts';
import { projectHere } from './scope.ts';

type Status = Output<'getStatus', never>;

const endedLoopsShown = 5;

export async function showStatus(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const running = await daemon.find();
  if (!running) {
    return report(
      flags,
      { daemon: null, loops: [] },
      () => `${marks.idle} The daemon is stopped. \`ralphd start\` starts it.`,
    );
  }
  const project = await projectHere(running.client);
  const status = project ? await running.client.getStatus({ projectId: project.id }) : running.status;
  report(flags, { ...status, project }, ({ project, ...status }) => {
    const { pid, url, version } = status.daemon;
    const ended = status.loops.filter(({ state }) => hasEnded(state)).slice(0, endedLoopsShown);
    const loops = [...status.loops.filter(({ state }) => !hasEnded(state)), ...ended];
    return [
      `${marks.good} ralphd ${version} is running at ${url} ${colors.dim(`(pid ${pid})`)}`,
      ...section('Needs you', needs(status)),
      ...section(project ? `Loops of ${project.name}` : 'Loops', loopTable(loops, !project)),
      ...section('Backlog', backlog(status)),
    ];
  });
}

function needs({ openJudgments, holds }: Status): string[] {
  const lines = holds.map(({ agent, message, fix }) => `${agent} is on hold: ${message} ${fix}`);
  if (openJudgments > 0) lines.unshift(`${counted(openJudgments, 'open judgment')}: ralphd judgment list`);
  return lines.map((line) => `${marks.attention} ${line}`);
}

function backlog({ pendingProposals, parkedTopics, loops }: Status): string[] {
  const unmerged = loops.filter((loop) => loop.unmerged && hasEnded(loop.state) && !loop.demo);
  return [
    unmerged[0] && `${counted(unmerged.length, 'ended loop')} with unmerged work: ralphd loop merge ${unmerged[0].id}`,
    pendingProposals > 0 && `${counted(pendingProposals, 'pending proposal')}: ralphd proposal review`,
    parkedTopics > 0 && `${counted(parkedTopics, 'parked topic')}: ralphd topic list`,
  ].filter((line) => typeof line === 'string');
}
