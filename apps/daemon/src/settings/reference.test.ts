import { Settings } from '@ralphd/contracts';
import { expect, test } from 'vitest';
import { z } from 'zod';

const schema = z.toJSONSchema(Settings, { io: 'input', target: 'draft-7' });

function typeOf({ type, enum: choices, const: only, anyOf, items }) {
  if (only !== undefined) return `\`${only}\``;
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (type === 'array') return items.enum ? `list of ${typeOf(items)}` : 'list';
  return { string: 'text', integer: 'whole number', boolean: '`true`, `false`', object: 'map' }[type] ?? type;
}

function rowsOf({ properties }, prefix = '') {
  return Object.entries(properties).flatMap(([name, field]) => {
    if (field.properties) return rowsOf(field, `${name}.`);
    expect(field.description, `${prefix}${name} has a description`).toBeTruthy();
    const value = JSON.stringify(field.default)?.replaceAll('"', '').replaceAll(',', ', ');
    const shown = value && !['[]', '{}'].includes(value) ? `\`${value}\`` : '';
    return `| \`${prefix}${name}\` | ${typeOf(field)} | ${shown} | ${field.description} |`;
  });
}

test('assets/ralphd.schema.json is up to date', async () => {
  const text = JSON.stringify({ title: 'ralphd settings', ...schema }, null, 2);
  await expect(`${text}\n`).toMatchFileSnapshot('../../../../assets/ralphd.schema.json');
});

test('docs/settings.md is up to date', async () => {
  await expect(`# Settings

<!-- Generated from packages/contracts/src/settings.ts. Update it with: npx vitest run reference.test -u -->

No setting is required. Where two places give one, the first of these wins:

1. flags
2. \`ralphd.yaml\` in the project
3. \`.ralph/.env\`, then \`.config/ralf/\`, the files of the tools that ralphd replaces
4. \`config.yaml\` in the data folder

Groups merge, and a list replaces the one below it. Settings are reread before every iteration; a bad edit is reported
with its line, and the last good settings stay. What widens access in a project's files waits for your
[approval](security.md#approvals).

\`ralphd init\` writes a commented \`ralphd.yaml\`. Its first line points editors at the JSON Schema that is installed with
ralphd, \`assets/ralphd.schema.json\`. A dot in a name below is a level of nesting:

\`\`\`yaml
parallel: 3
timeout: 20m
access:
  hosts: [api.example.com]
\`\`\`

| Setting | Takes | Default | Meaning |
| --- | --- | --- | --- |
${rowsOf(schema).join('\n')}

## The daemon's variables

| Variable | Default | Meaning |
| --- | --- | --- |
| \`RALPHD_HOME\` | \`~/.local/share/ralphd\`; on macOS, \`~/Library/Application Support/ralphd\` | The data folder. |
| \`RALPHD_PORT\` | \`4000\` | The port of the API and the dashboard. |
| \`RALPHD_BIND\` | \`127.0.0.1\` | The address to listen on. Change it only inside a container. |
`).toMatchFileSnapshot('../../../../docs/settings.md');
});
