import { statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { endpoints, socketPath, socketProtocol } from '@ralphd/contracts';
import { writeFiles } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { sharedDaemon } from './harness/for-vitest.ts';

const ralphd = sharedDaemon();
const signedIn = () => ({ authorization: `Bearer ${ralphd.token}` });
const upgrade = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

/** `fetch` can't set Host. */
function ask(method, path, headers) {
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: ralphd.env.RALPHD_PORT, method, path, headers, agent: false };
    const answer = (response) => {
      response.socket.destroy();
      resolve(response.statusCode);
    };
    request(options, answer).on('upgrade', answer).on('error', reject).end();
  });
}

async function answersTo(method, path, more = {}) {
  const cases = {
    noToken: {},
    wrongToken: { authorization: 'Bearer wrong' },
    foreignOrigin: { ...signedIn(), origin: 'https://other.example' },
    devServerOrigin: { ...signedIn(), origin: 'http://localhost:3000' },
    opaqueOrigin: { ...signedIn(), origin: 'null' },
    foreignHost: { ...signedIn(), host: 'other.example' },
  };
  const answers = Object.entries(cases).map(async ([name, headers]) => [
    name,
    await ask(method, path, { ...more, ...headers }),
  ]);
  return Object.fromEntries(await Promise.all(answers));
}

const refusals = {
  ...{ noToken: 401, wrongToken: 401 },
  ...{ foreignOrigin: 403, devServerOrigin: 403, opaqueOrigin: 403, foreignHost: 403 },
};

test('every route in the OpenAPI document refuses no token, a foreign Origin and a foreign Host', async () => {
  const { paths } = await (await fetch(`${ralphd.url}/api/openapi.json`, { headers: signedIn() })).json();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.replace(/\{\w+\}/g, '1')]),
  );

  expect(routes).toHaveLength(Object.keys(endpoints).length + 1);
  for (const [method, path] of routes) expect(await answersTo(method, path), `${method} ${path}`).toEqual(refusals);
  expect(await ask('GET', '/api/status', { ...signedIn(), origin: ralphd.url, host: new URL(ralphd.url).host })).toBe(
    200,
  );
});

test('the websocket refuses the same, and takes the token as a subprotocol', async () => {
  expect(await answersTo('GET', socketPath, upgrade)).toEqual(refusals);
  const protocols = `${socketProtocol}, token.${ralphd.token}`;
  expect(await ask('GET', socketPath, { ...upgrade, 'sec-websocket-protocol': protocols })).toBe(101);
});

test('the token and the data folder are private, and the token is in no log', () => {
  expect(statSync(ralphd.home).mode & 0o777).toBe(0o700);
  expect(statSync(join(ralphd.home, 'token')).mode & 0o777).toBe(0o600);
  expect(ralphd.log()).not.toContain(ralphd.token);
});

test('a page has a strict CSP, sets no cookie, and grants nothing to other sites', async () => {
  const { headers } = await fetch(ralphd.url);
  const policy = headers.get('content-security-policy');

  expect(policy).toMatch(/^default-src 'none'; script-src 'self'( 'sha256-[^']+')*;/);
  for (const rule of ["connect-src 'self'", "frame-ancestors 'none'", "base-uri 'none'"])
    expect(policy).toContain(rule);
  expect([...headers.keys()].filter((name) => /cookie|access-control/.test(name))).toEqual([]);
  expect(await ask('GET', '/', { host: 'other.example' })).toBe(403);
  expect(await ask('GET', '/../../package.json', {})).toBeGreaterThanOrEqual(400);
});

test("a tunnel's name in config.yaml is let in with no restart, and still needs the token", async () => {
  const tunnel = { host: 'box.tunnel.example', origin: 'https://box.tunnel.example' };
  expect(await ask('GET', '/api/status', { ...signedIn(), ...tunnel })).toBe(403);

  writeFiles(ralphd.home, { 'config.yaml': 'allowedHosts: [https://Box.Tunnel.example/]\n' });

  expect(await ask('GET', '/api/status', { ...signedIn(), ...tunnel })).toBe(200);
  expect(await ask('GET', '/api/status', tunnel)).toBe(401);
  expect(await ask('GET', '/api/status', { ...signedIn(), ...tunnel, origin: `${tunnel.origin}:3000` })).toBe(403);
});
