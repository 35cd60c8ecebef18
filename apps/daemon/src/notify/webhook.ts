import { escapeMarkup, type Message } from './message.ts';

const timeoutMs = 10_000;

/** ntfy takes a plain body. Everything else gets one JSON object with Slack's fields, Discord's, and plain ones. */
function webhookRequest(
  target: URL,
  { title, text, url: link }: Message,
): { url: string; headers: Record<string, string>; body: string } {
  if (/(^|[.-])ntfy[.-]/.test(`${target.hostname}.`)) {
    target.searchParams.set('title', title);
    target.searchParams.set('click', link);
    return { url: target.href, headers: { 'content-type': 'text/plain; charset=utf-8' }, body: text };
  }
  const forDiscord = `${title}\n${text}`.replace(/[\\`*_~|[\]<>#-]/g, '\\$&').replaceAll('@', '@\u200b');
  const body = {
    title,
    message: text,
    url: link,
    // Slack
    text: `${escapeMarkup(`${title}\n${text}`)}\n${link}`,
    mrkdwn: false,
    unfurl_links: false,
    // Discord
    content: `${forDiscord.slice(0, 1700)}\n${link}`,
    allowed_mentions: { parse: [] },
    flags: 4,
  };
  return { url: target.href, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export async function postWebhook(webhook: string, message: Message): Promise<void> {
  const target = new URL(webhook);
  // fetch refuses a URL that holds a password, and its error would put that URL in the log.
  const login = decodeURIComponent(`${target.username}:${target.password}`);
  const { url, headers, body } = webhookRequest(Object.assign(target, { username: '', password: '' }), message);
  const response = await fetch(url, {
    headers: { ...headers, ...(login !== ':' && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }) },
    body,
    method: 'POST',
    redirect: 'error',
    signal: AbortSignal.timeout(timeoutMs),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
