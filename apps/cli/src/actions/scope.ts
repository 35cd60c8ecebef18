import type { Client } from '@ralphd/client';
import { type Loop, type Project, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import type { JsonFlag } from '../terminal/output.ts';

export interface LoopInput extends JsonFlag {
  loop?: string;
}

export interface IdInput extends JsonFlag {
  id: number;
}

/** The working folder's project. Null outside a repository, where lists cover every project. */
export async function projectHere(client: Client): Promise<Project | null> {
  try {
    return await client.openProject({ path: process.cwd() });
  } catch (error) {
    if (error instanceof UserError && error.kind !== 'unreachable') return null;
    throw error;
  }
}

export async function newestLoop(client: Client, projectId: string): Promise<Loop | undefined> {
  return (await client.listLoops({ projectId, limit: 1 }))[0];
}

export async function inProject(daemon: Daemon): Promise<{ client: Client; projectId: string }> {
  const client = await daemon.connect();
  return { client, projectId: (await client.openProject({ path: process.cwd() })).id };
}

/** The loop that was named, else this project's newest. */
export async function inLoop(daemon: Daemon, { loop: named }: LoopInput): Promise<{ client: Client; loopId: string }> {
  const client = await daemon.connect();
  if (named?.trim() === '') throw new UserError("The loop's name is empty.", 'Name a loop, or leave the argument out.');
  const project = await projectHere(client);
  if (named !== undefined) {
    // Two projects can each have a loop of one name, and the one meant is this project's.
    const nearby = project ? await client.listLoops({ projectId: project.id, search: named }) : [];
    const loop =
      nearby.find(({ id, name }) => id === named || name === named) ?? (await client.getLoop({ loopId: named }));
    return { client, loopId: loop.id };
  }
  if (!project)
    throw new UserError(`${process.cwd()} is not in a project.`, 'Name a loop: `ralphd loop list` shows them all.');
  const newest = await newestLoop(client, project.id);
  if (!newest) throw new UserError(`${project.name} has no loop yet.`, 'Start one with `ralphd run`.', 'not-found');
  return { client, loopId: newest.id };
}
