import { describeError, links, type StateEvent } from '@ralphd/contracts';
import { shorten } from '@ralphd/core';
import type { Store } from '../store/index.ts';
import { showOnDesktop } from './desktop.ts';
import { postWebhook } from './webhook.ts';

/** Tells the person when a loop needs them, is held, or ends. Nothing waits for it. */
export function notify(store: Store, baseUrl: string, events: StateEvent[]): void {
  for (const event of events) {
    if (event.level !== 'attention' || event.loopId === null) continue;
    const { id, name, projectId, settings } = store.loops.get(event.loopId);
    const message = {
      title: `ralphd: ${store.projects.get(projectId).name} / ${name}`,
      text: shorten(event.text, 1000),
      url: baseUrl + placeOf(store, id, event),
    };
    const { desktop, webhook } = settings.notify;
    if (desktop) void showOnDesktop(message);
    // The URL is a secret of sorts, so the log doesn't name it.
    if (webhook)
      postWebhook(webhook, message).catch((error: unknown) =>
        console.error(`The webhook failed: ${describeError(error)}`),
      );
  }
}

function placeOf(store: Store, loopId: string, { topic, iterationId }: StateEvent): string {
  const judgment =
    topic === 'judgment'
      ? store.judgments.open(loopId).findLast((open) => open.iterationId === iterationId)
      : undefined;
  if (!judgment) return links.loop(loopId);
  return judgment.kind === 'plan' ? links.plan(loopId) : links.judgment(judgment.id);
}
