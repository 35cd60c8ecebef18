import { execa } from 'execa';
import { escapeMarkup, type Message } from './message.ts';

const appleScript = 'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run';

/** The text is only ever an argument. A machine with no desktop shows nothing. */
export async function showOnDesktop({ title, text, url }: Message): Promise<void> {
  const body = `${text}\n${url}`.replaceAll('\0', '');
  const [command, args] =
    process.platform === 'darwin'
      ? ['osascript', ['-e', appleScript, '--', title, body]]
      : ['notify-send', ['--app-name=ralphd', '--', title, escapeMarkup(body).replaceAll('\\', '\\\\')]];
  await execa(command, args, { reject: false, timeout: 10_000, stdio: 'ignore' });
}
