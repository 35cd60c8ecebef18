import { escapeMarkup, type Message } from './message.ts';

const timeoutMs = 10_000;

/** ntfy takes a plain body. Everything else gets one JSON object with Slack's fields, Discord's, and plain ones. */
export function webhookRequest(
  url: string,
  { title, text, url: link }: Message,
): { url: string; headers: Record<string, string>; body: string } {
  const target = new URL(url);
  if (/(^|[.-])ntfy[.-]/.test(`${target.hostname}.`)) {
    target.searchParams.set('title', title);
    target.searchParams.set('click', link);
    return { url: target.href, headers: { 'content-type': 'text/plain; charset=utf-8' }, body: text };
  }
  const forDiscord = `${title}\n${text}`.replace(/[\\`*_~|[\]<>#-]/g, '\\$&').replaceAll('@', '@\u200b');
  const body = {
    ...{ title, message: text, url: link },
    ...{ text: `${escapeMarkup(`${title}\n${text}`)}\n${link}`, mrkdwn: false, unfurl_links: false },
    ...{ content: `${forDiscord.slice(0, 1700)}\n${link}`, allowed_mentions: { parse: [] }, flags: 4 },
  };
  return { url, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export async function postWebhook(webhook: string, message: Message): Promise<void> {
  const { url, ...request } = webhookRequest(webhook, message);
  const response = await fetch(url, {
    ...request,
    method: 'POST',
    redirect: 'error',
    signal: AbortSignal.timeout(timeoutMs),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
