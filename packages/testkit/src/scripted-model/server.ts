import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { anthropic } from './anthropic.ts';
import { google } from './google.ts';
import { openai } from './openai.ts';
import type { HttpError, ModelRequest, Script, Step, StreamEvent, Vendor } from './script.ts';

export interface ScriptedModel {
  url: string;
  /** The requests that reached the script, in order. */
  requests: ModelRequest[];
  stop(): Promise<void>;
}

const vendors: Vendor[] = [anthropic, openai, google];

/** A model server on loopback that Claude Code, Codex and Gemini CLI can all be pointed at. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function nextStep(request: ModelRequest): Promise<Step> {
    const position = requests.push(request) - 1;
    return Array.isArray(script) ? (script[position] ?? script.at(-1) ?? {}) : script(request);
  }

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers, method, url = '' } = incoming;
    const path = url.replace(/\?.*/, '');
    if (/count_?tokens/i.test(path)) return send(response, { input_tokens: 1000, totalTokens: 1000 });
    const vendor = vendors.find(({ route }) => method === 'POST' && route.test(path));
    if (!vendor) return refuse(response, { status: 404, body: { error: { message: 'Not scripted' } } });

    // Each vendor knows the shape of the bodies that its route receives.
    const body = (await json(
      headers['content-encoding'] === 'gzip' ? incoming.pipe(createGunzip()) : incoming,
    )) as never;
    const { prompts, offersTools, ...position } = vendor.read(body, path);
    const request = { prompt: prompts[0] ?? '', lastPrompt: prompts.at(-1) ?? '', ...position, body, headers };
    const step = offersTools ? await nextStep(request) : { text: 'A side reply.' };

    if ('hang' in step) return;
    if ('failure' in step) return refuse(response, vendor.failure(step.failure, step.resetsInSeconds ?? 3600));
    if ('status' in step) return refuse(response, step);
    send(response, 'sse' in step ? step.sse : vendor.reply(step, body, path));
  }

  const server = createServer((incoming, response) =>
    answer(incoming, response).catch((error) =>
      refuse(response, { status: 400, body: { error: { message: `The script threw: ${error}` } } }),
    ),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function refuse(response: ServerResponse, { status, headers, body }: HttpError): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function send(response: ServerResponse, answer: StreamEvent[] | StreamEvent): void {
  const frame = (event: StreamEvent): string =>
    `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  const [type, text] = Array.isArray(answer)
    ? ['text/event-stream', answer.map(frame).join('')]
    : ['application/json', JSON.stringify(answer)];
  response.writeHead(200, { 'content-type': type }).end(text);
}
