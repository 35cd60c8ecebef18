import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError } from '@ralphd/contracts';
import { milliseconds } from '@ralphd/core';
import { throttle } from 'es-toolkit';
import type { Bus } from '../bus.ts';
import type { Folders } from '../folders.ts';
import type { IterationRow, Store } from '../store/index.ts';
import { compressLog, readEnd } from './log-file.ts';
import type { Transcripts } from './transcripts.ts';

const longestReadableLog = 16 << 20;
const retentionPeriodMs = 3_600_000;

/** Sorts by time, and then by number. */
export function readableLogPath(folders: Folders, { projectId, loopId, number, startedAt }: IterationRow): string {
  const stamp = new Date(startedAt)
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-');
  return join(folders.readableLogs(projectId), `${stamp}-${loopId}-iteration-${String(number).padStart(6, '0')}.log`);
}

/** Puts ended iterations away, off every loop's critical path: a readable copy, compression, retention. */
export class Archivist {
  private working: Promise<void> = Promise.resolve();
  private closed = false;
  private retainedAt = 0;
  private readonly hourly = setInterval(() => this.wake(), retentionPeriodMs).unref();
  private readonly wake = throttle(
    () => {
      this.working = this.working.then(() => this.catchUp()).catch(report);
    },
    1000,
    { edges: ['trailing'] },
  );

  constructor(
    private readonly store: Store,
    private readonly folders: Folders,
    private readonly transcripts: Transcripts,
    bus: Bus,
  ) {
    bus.on('events', (events) => events.some(({ topic }) => topic === 'iteration') && this.wake());
    this.wake();
  }

  close(): void {
    this.closed = true;
    clearInterval(this.hourly);
    this.wake.cancel();
  }

  private async catchUp(): Promise<void> {
    const { iterations } = this.store;
    for (let next = iterations.nextToCompress(0); next && !this.closed; next = iterations.nextToCompress(next.id)) {
      await this.putAway(next).catch(report);
    }
    if (Date.now() - this.retainedAt >= retentionPeriodMs) await this.applyRetention();
  }

  private async putAway(iteration: IterationRow): Promise<void> {
    const folder = this.folders.readableLogs(iteration.projectId);
    await mkdir(folder, { recursive: true });
    await writeFile(readableLogPath(this.folders, iteration), this.readableLog(iteration));
    const { keepLogs } = this.store.loops.get(iteration.loopId).settings;
    for (const old of (await readdir(folder)).sort().slice(0, -keepLogs)) await rm(join(folder, old));
    await compressLog(this.folders.iteration(iteration).stdout);
    this.store.iterations.update(iteration.id, { transcript: 'compressed' });
  }

  private async *readableLog(iteration: IterationRow): AsyncGenerator<string> {
    const { number, title, role, agent, model, startedAt } = iteration;
    yield `Iteration ${number}: ${title}\nrole: ${role}\nagent: ${agent} ${model ?? ''}\nstarted: ${new Date(startedAt).toISOString()}\n\n`;
    let length = 0;
    for await (const text of this.transcripts.readable(iteration, false)) {
      yield text;
      length += text.length;
      if (length < longestReadableLog) continue;
      yield `\n(cut here: \`ralphd logs ${iteration.loopId} --iteration ${number}\` has all of it)\n`;
      break;
    }
    const stderr = await readEnd(this.folders.iteration(iteration).stderr, 64 << 10);
    if (stderr) yield `\nstderr:\n${stderr}\n`;
    yield `\nended: ${new Date(iteration.endedAt ?? Date.now()).toISOString()}\n`;
  }

  private async applyRetention(): Promise<void> {
    this.retainedAt = Date.now();
    for (const { id, settings, endedAt } of this.store.loops.endedBefore(Date.now())) {
      if (settings.retention === undefined || (endedAt ?? 0) + milliseconds(settings.retention) > Date.now()) continue;
      if (this.store.iterations.forgetTranscripts(id))
        await rm(this.folders.loop(id, 'iterations'), { recursive: true, force: true });
    }
  }
}

/** The plain log stays, and the next round tries again. */
function report(error: unknown): void {
  console.error(`Could not put a transcript away: ${describeError(error)}`);
}
