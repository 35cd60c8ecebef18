import { spawnSync } from 'node:child_process';
import type { Client } from '@ralphd/client';
import { exitCodes, type Grant, type LoopRequest, type PreflightItem, UserError } from '@ralphd/contracts';
import type { Daemon } from '../daemon/daemon.ts';
import { checklist } from '../terminal/checklist.ts';
import { canAsk, type JsonFlag, print, report } from '../terminal/output.ts';
import { printable, printableText } from '../terminal/printable.ts';
import { type SettingsFlags, settingsOf } from './settings-flags.ts';

/** A system package manager's install line. It may ask for a password, so it runs on this terminal. */
const installCommand = /^(sudo )?(apt-get|apt|dnf|yum|pacman|zypper|apk|brew) [\w &=.+-]+$/;

export async function preflight(
  daemon: Daemon,
  input: SettingsFlags & JsonFlag & { fix?: boolean; approve?: string[] },
): Promise<number> {
  const request = { path: process.cwd(), flags: settingsOf(input), env: daemon.env };
  const client = await daemon.connect();
  if (input.approve) await approveByKey(client, request, input.approve);
  let items = await client.runPreflight({ ...request, fix: input.fix });
  report(input, items, checklist);
  const offered = new Set<string>();
  while (canAsk(input) && !input.approve && (await offerRemedies(client, request, items, offered))) {
    items = await client.runPreflight(request);
    report(input, items, checklist);
  }
  return items.some(({ status }) => status === 'fail') ? exitCodes.preflightFailed : 0;
}

async function approveByKey(client: Client, request: LoopRequest, keys: string[]): Promise<void> {
  const waiting = (await client.runPreflight(request)).flatMap(({ grant }) => grant ?? []);
  const { id: projectId } = await client.openProject({ path: request.path });
  const { approved } = await client.getProjectSettings({ projectId });
  const unknown = keys.find((key) => key !== 'all' && ![...waiting, ...approved].some((grant) => grant.key === key));
  if (unknown)
    throw new UserError(
      `Nothing waits for approval as "${unknown}".`,
      '`ralphd preflight` shows the keys.',
      'not-found',
    );
  for (const grant of waiting.filter(({ key }) => keys.includes('all') || keys.includes(key))) {
    await approve(client, request, grant);
    print(printableText(`Approved ${grant.title}: ${grant.reach}`), process.stderr);
  }
}

async function approve(client: Client, { path }: LoopRequest, grant: Grant): Promise<void> {
  await client.approveGrant({ projectId: (await client.openProject({ path })).id, grant });
}

/** Offers each approval and fix that is not yet in `offered`. Resolves to whether the person took any. */
export async function offerRemedies(
  client: Client,
  request: LoopRequest,
  items: PreflightItem[],
  offered: Set<string>,
): Promise<boolean> {
  const { askYesOrNo } = await import('../terminal/questions.ts');
  let taken = false;
  const offer = async (question: string, take: () => unknown): Promise<void> => {
    if (offered.has(question)) return;
    offered.add(question);
    if (!(await askYesOrNo(printable(question)))) return;
    await take();
    taken = true;
  };

  for (const { grant } of items) {
    if (grant) await offer(`Approve? ${grant.title}\n${grant.reach}`, () => approve(client, request, grant));
  }
  for (const { name, status, fix, fixable } of items) {
    if (status !== 'fail' || fixable || !/sandbox/i.test(name) || !fix || !installCommand.test(fix)) continue;
    await offer(`Install the sandbox's packages?\n${fix}`, () => spawnSync(fix, { shell: true, stdio: 'inherit' }));
  }
  const fixes = items.filter(({ status, fixable }) => status !== 'ok' && fixable).map(({ fix }) => fix);
  if (fixes.length > 0)
    await offer(`Run these fixes?\n${fixes.join('\n')}`, () => client.runPreflight({ ...request, fix: true }));
  return taken;
}
