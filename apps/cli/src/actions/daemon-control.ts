import { links } from '@ralphd/contracts';
import type { Daemon, RunningDaemon } from '../daemon/daemon.ts';
import { launchAttached } from '../daemon/launch.ts';
import { colors, type JsonFlag, report, reportDone } from '../terminal/output.ts';

interface Whereabouts {
  pid: number;
  url: string;
  signInUrl: string;
}

function whereabouts({ address: { pid, url }, connection }: RunningDaemon): Whereabouts {
  return { pid, url, signInUrl: url + links.signIn(connection.token) };
}

function announce(flags: JsonFlag, running: RunningDaemon): void {
  report(flags, whereabouts(running), ({ pid, signInUrl }) => [
    `ralphd is running (pid ${pid}). Sign in to the dashboard:`,
    `  ${colors.cyan(signInUrl)}`,
  ]);
}

export async function start(daemon: Daemon, flags: JsonFlag & { foreground?: boolean }): Promise<number> {
  const serve = async (): Promise<void> => announce(flags, await daemon.ensure());
  if (flags.foreground) return launchAttached(daemon.entry, daemon.folder, daemon.env, serve);
  await serve();
  return 0;
}

export async function stop(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const stopped = await daemon.stop();
  reportDone(flags, {
    message: stopped ? 'ralphd has stopped. Live loops go on when it starts again.' : 'ralphd is not running.',
  });
}

export async function restart(daemon: Daemon, flags: JsonFlag): Promise<void> {
  const before = await daemon.stop();
  announce(flags, await daemon.ensure({ ...(before && { RALPHD_PORT: String(before.port) }), ...daemon.env }));
}

export async function openDashboard(daemon: Daemon, flags: JsonFlag & { print?: boolean }): Promise<void> {
  const where = whereabouts(await daemon.ensure());
  report(flags, where, ({ signInUrl }) => (flags.print ? signInUrl : `Opening ${signInUrl}`));
  if (flags.print) return;
  const { default: open } = await import('open');
  // Without a browser, as over SSH, the printed link is the way in.
  await open(where.signInUrl).then(
    (opener) => opener.on('error', () => {}),
    () => {},
  );
}
