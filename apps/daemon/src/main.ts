import { chmodSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeError, UserError } from '@ralphd/contracts';
import { type DaemonAddress, dataFolder, type StartReport } from '@ralphd/contracts/data-folder';
import { createLaunchers } from '@ralphd/sandbox';
import { writeFileSync as writeAtomically } from 'atomically';
import { once } from 'es-toolkit';
import type { FastifyInstance } from 'fastify';
import { createBus } from './bus.ts';
import type { Daemon } from './commands/handlers.ts';
import { handlers } from './commands/index.ts';
import { Disk } from './engine/disk.ts';
import { Engine } from './engine/engine.ts';
import { recover } from './engine/recover.ts';
import { Folders } from './folders.ts';
import { createServer } from './http/server.ts';
import { loadToken } from './http/token.ts';
import { keepAwake } from './keep-awake.ts';
import { notify } from './notify/notifier.ts';
import type { Services } from './services.ts';
import { loadAllowedHosts } from './settings/load.ts';
import { LaneSteps } from './steps/index.ts';
import { reconcile } from './steps/lanes/reconcile.ts';
import { openStore, takeLock } from './store/index.ts';
import { Archivist } from './transcripts/archivist.ts';
import { Transcripts } from './transcripts/transcripts.ts';
import { LaneBoard } from './workplace/lane-board.ts';
import { Sites } from './workplace/site.ts';
import { Workplaces } from './workplace/workplace.ts';

/** All the wiring. The order at start: take the lock, migrate, end leftovers, listen, recover, tick. */
async function start(): Promise<StartReport> {
  const data = dataFolder(process.env);
  mkdirSync(data.home, { recursive: true });
  chmodSync(data.home, 0o700);
  const lock = takeLock(join(data.home, 'daemon.lock'));
  if (!lock) return { type: 'already-running' };
  rmSync(data.addressFile, { force: true });

  const folders = new Folders(realpathSync(data.home), dirname(fileURLToPath(import.meta.url)));
  const bus = createBus();
  const store = openStore(join(folders.home, 'ralphd.db'), folders.installed('drizzle'), (events) =>
    bus.emit('events', events),
  );
  const launchers = createLaunchers({
    stateDir: join(folders.home, 'launchers'),
    hostScript: folders.bundle('sandbox-host'),
  });
  const services: Services = {
    store,
    folders,
    bus,
    launchers,
    sites: new Sites(store, folders.home),
    board: new LaneBoard(bus),
  };
  const workplaces = new Workplaces(services);
  const steps = new LaneSteps(services, workplaces);
  const engine = new Engine(store, steps, new Disk(folders.home));
  const transcripts = new Transcripts(store, folders, bus);
  const archivist = new Archivist(store, folders, transcripts, bus);
  const { version } = JSON.parse(readFileSync(folders.installed('package.json'), 'utf8')) as { version: string };

  let url = '';
  const shutDown = once(async () => {
    archivist.close();
    await engine.close();
    await Promise.all([launchers.close(), server.close()]);
    store.close();
    rmSync(data.addressFile, { force: true });
    lock.release();
    process.exit(0);
  });
  const about: Daemon['about'] = () => ({ pid: process.pid, url, version, home: folders.home });
  const daemon: Daemon = { ...services, engine, steps, workplaces, transcripts, about, shutDown };
  const allowedHosts = (): string[] => loadAllowedHosts(folders.home);
  let markReady = (): void => {};
  const ready = new Promise<void>((resolve) => {
    markReady = resolve;
  });
  const server = await createServer({ daemon, handlers, token: loadToken(data.tokenFile), allowedHosts, ready });

  await launchers.endLeftovers();
  const port = await listen(server);
  url = `http://localhost:${port}`;
  const stayAwake = keepAwake();
  bus.on('events', (events) => {
    const [tunnel] = events.some(({ level }) => level === 'attention') ? allowedHosts() : [];
    notify(store, tunnel ? `https://${tunnel}` : url, events);
    if (events.some(({ topic }) => topic === 'loop'))
      stayAwake(store.loops.live().some(({ state }) => state !== 'paused' && state !== 'waiting'));
  });
  await recover(store, async (loopId) => reconcile(await workplaces.of(loopId)));
  engine.applyToAll();
  store.events.add(null, { topic: 'loop', level: 'quiet', text: 'The daemon has started.' });
  markReady();
  steps.releaseEnded().catch(console.error);

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, shutDown);
  writeAtomically(data.addressFile, JSON.stringify({ pid: process.pid, port, url } satisfies DaemonAddress), {
    fsync: false,
  });
  return { type: 'serving' };
}

async function listen(server: FastifyInstance): Promise<number> {
  const wanted = process.env.RALPHD_PORT || '4000';
  if (!/^\d+$/.test(wanted) || Number(wanted) > 65_535)
    throw new UserError(`RALPHD_PORT is "${wanted}", which is not a port.`, 'Set it to a number up to 65535.');
  await server
    .listen({ port: Number(wanted), host: process.env.RALPHD_BIND || '127.0.0.1' })
    .catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'is in use' : `can't be opened (${error.code})`;
      throw new UserError(`Port ${wanted} ${cause}.`, 'Stop what is using it, or choose another with RALPHD_PORT.');
    });
  return (server.server.address() as AddressInfo).port;
}

// One stray failure must not take every loop down with it.
process.on('unhandledRejection', (error) => console.error('Unhandled:', error));
// On a full disk not even the log can be written.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const report = await start().catch((error: unknown): StartReport => {
  if (error instanceof UserError) return { type: 'failed', message: error.message, fix: error.fix };
  console.error(error);
  return { type: 'failed', message: describeError(error), fix: 'The details are in daemon.log, in the data folder.' };
});
const finish = (): void => (report.type === 'serving' ? undefined : process.exit(report.type === 'failed' ? 1 : 0));
if (process.send) process.send(report, undefined, undefined, finish);
else {
  console.log(report.type === 'failed' ? `${report.message} ${report.fix}` : report.type);
  finish();
}
