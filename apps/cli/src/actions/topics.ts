import type { Daemon } from '../daemon/daemon.ts';
import { table } from '../terminal/layout.ts';
import { type JsonFlag, report, reportDone } from '../terminal/output.ts';
import { type IdInput, inProject } from './scope.ts';

export async function listTopics(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const { client, projectId } = await inProject(daemon);
  report(flags, await client.listTopics({ projectId }), (topics) => {
    const rows = topics.map(({ id, status, text }) => [String(id), status, text]);
    return table(['ID', 'STATUS', 'TOPIC'], rows, 'There are no topics. Add one with `ralphd topic park "TEXT"`.');
  });
}

export async function parkTopic(daemon: Daemon, input: JsonFlag & { text: string }): Promise<void> {
  const { client, projectId } = await inProject(daemon);
  report(
    input,
    await client.parkTopic({ projectId, text: input.text }),
    ({ id, text }) => `Parked topic ${id}: ${text}`,
  );
}

export async function pickTopic(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  report(
    input,
    await client.pickTopic({ topicId: input.id }),
    ({ text }) => `\`ralphd sprint --from-backlog\` takes this next: ${text}`,
  );
}

export async function removeTopic(daemon: Daemon, input: IdInput): Promise<void> {
  const client = await daemon.connect();
  reportDone(input, await client.removeTopic({ topicId: input.id }));
}
