import { api, endpoints, socketPath, socketProtocol } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { errorStatuses } from './routes.ts';

const routes = Object.entries(endpoints).map(([name, [method, path]]) => {
  const { summary, input, output } = api[name];
  const fields = Object.entries(input.shape)
    .filter(([field]) => !path.includes(`:${field}`))
    .map(([field, schema]) => `\`${field}${schema.safeParse(undefined).success ? '?' : ''}\``);
  return `| \`${method} ${path}\` | ${fields.join(' ')} | ${summary}${output === 'bytes' ? ' (a download)' : ''} |`;
});

test('docs/api.md is up to date', async () => {
  const { invalid, unauthorized, 'not-found': notFound, conflict, preflight } = errorStatuses;
  await expect(`# The API

<!-- Generated from packages/contracts/src/api.ts. Update it with: npx vitest run reference.test -u -->

The command line and the dashboard use only this API. \`GET /api/openapi.json\` has the schema of every request and answer.

## The token

Every route needs the token, which is in the data folder. [Security](security.md) has the other rules.

\`\`\`sh
TOKEN=$(cat "\${RALPHD_HOME:-$HOME/.local/share/ralphd}/token")
curl -H "Authorization: Bearer $TOKEN" http://localhost:4000/api/loops
curl -H "Authorization: Bearer $TOKEN" -H 'Content-Type: application/json' http://localhost:4000/api/loops/preview \\
  -d "{\\"path\\": \\"$PWD\\", \\"outcome\\": \\"Make the tests pass\\"}"
\`\`\`

## Routes

Fields go in the query for GET and DELETE, and otherwise in a JSON body of up to 16 MB. A \`?\` marks an optional one.
\`flags\` holds any [settings](settings.md). \`env\` holds the caller's variables, which stay in the daemon's memory; without
it the login shell's are used. Times are milliseconds since 1970.

| Route | Fields | Does |
| --- | --- | --- |
${routes.join('\n')}

## The socket

Connect a websocket to \`${socketPath}\` with the same header. A browser can't set it, so it offers two subprotocols:
\`${socketProtocol}\` and \`token.TOKEN\`. Each message is JSON with a \`type\`.

| You send | You get |
| --- | --- |
| \`{"type": "watch", "after": SEQ}\` | \`events\`: the state events after that number (without one, from now), and the last \`seq\`. Also \`lanes\`: what a loop's lanes are doing now |
| \`{"type": "follow", "iterationId": ID, "after": CURSOR}\` | \`transcript\`: pages from that cursor on, until one is \`finished\` |
| \`{"type": "unfollow", "iterationId": ID}\` | no more of its pages |

A client that falls 16 MB behind is dropped. Connect again with the last \`seq\` or \`page.end\` that you saw, and nothing
is missed. Under a flood a page may start beyond your cursor; the transcript route has what lies between.

## Errors

An error's body is \`{kind, message, fix}\`: what went wrong, and what to do.

| Status | \`kind\` | When |
| --- | --- | --- |
| ${invalid} | \`invalid\` | A field, a setting or an input file is wrong. |
| ${unauthorized} | \`unauthorized\` | The token is missing or wrong. |
| 403 | \`unauthorized\` | The Host or the Origin is foreign. |
| ${notFound} | \`not-found\` | There is no such route or thing. |
| ${conflict} | \`conflict\` | The state doesn't allow it, such as a second answer to a judgment. |
| ${preflight} | \`preflight\` | Preflight or the sandbox failed. For a start, \`preflight\` holds the checklist. |
| 500 | \`internal\` | A fault in ralphd. The details are in \`daemon.log\`, in the data folder. |
`).toMatchFileSnapshot('../../../../docs/api.md');
});
