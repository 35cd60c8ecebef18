import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '@ralphd/testkit';
import { expect, test } from 'vitest';
import { discoverNeeds } from './discover-needs.ts';
import { variableValues } from './variables.ts';

const needsOf = (files: Record<string, string>) =>
  discoverNeeds(createRepository({ 'package.json': '{}', ...files }).path, { PATH: process.env.PATH ?? '' });

test('reads declarations without running them, and requires only what is sure to be required', async () => {
  const { declarations, projectDir } = await needsOf({
    'src/lib/ai/config.ts': `
      import { configSchema as define, oneOf, pub, server } from 'better-env/config-schema';
      import { shared } from './schemas';
      require('node:fs').writeFileSync(__dirname + '/ran', '');
      const size = z.coerce.number().default(10);
      // server({ env: 'IN_A_COMMENT' })
      export const ai = define('AI', {
        url: server({ env: 'AI_URL', schema: z.string().url(), optional: false }),
        oidc: server({ env: 'OIDC_TOKEN' }),
        'key': server({ env: \`AI_KEY\` }),
        site: pub({ env: 'NEXT_PUBLIC_SITE', value: process.env.NEXT_PUBLIC_SITE! }),
        debug: server({ env: 'DEBUG_AI', optional: true }),
        pool: server({ env: 'POOL', schema: size }),
        region: server({ env: 'REGION', schema: shared.min(1) }),
        name: pub({ env: 'NEXT_PUBLIC_NAME', value: process.env.NEXT_PUBLIC_NAME ?? 'Shop' }),
        port: server({ env: 'PORT' }),
      } as const, {
        flag: { env: 'NEXT_PUBLIC_AI', value: process.env.NEXT_PUBLIC_AI },
        constraints: (s) => [oneOf([s.oidc, s['key']])],
      });`,
    'examples/config.ts': "configSchema('Example', { a: server({ env: 'EXAMPLE' }) })",
  });
  expect(declarations).toEqual([
    {
      file: 'src/lib/ai/config.ts',
      flag: 'NEXT_PUBLIC_AI',
      required: [['AI_URL'], ['NEXT_PUBLIC_SITE'], ['OIDC_TOKEN', 'AI_KEY']],
      optional: ['DEBUG_AI', 'POOL', 'REGION', 'NEXT_PUBLIC_NAME'],
    },
  ]);
  expect(existsSync(join(projectDir, 'src/lib/ai/ran'))).toBe(false);
});

test('names the place in a file that does not parse, and reads the rest', async () => {
  const needs = await needsOf({
    'config.ts': "configSchema('A', {\n  a: server({ env: 'A' )\n});",
    '.mcp.json': '{\n\n"mcpServers": {',
    '.cursor/mcp.json': `\uFEFF{\r\n// Docs only\r\n"mcpServers": {"docs": {"url": "https://docs.example.test/mcp?key=\${env:DOCS_KEY}"},}}`,
  });
  expect(needs.unreadable).toEqual([
    { file: '.mcp.json', line: 3 },
    { file: 'config.ts', line: 2 },
  ]);
  expect(needs.mcpServers).toEqual([
    { name: 'docs', file: '.cursor/mcp.json', kind: 'remote', host: 'docs.example.test', variables: ['DOCS_KEY'] },
  ]);
});

test('reads variables in the order of Next.js, and survives ones that refer to each other', () => {
  const { path } = createRepository({
    '.env': 'A=base\nB=base\nC=base\nD=$B-$A\nX=$Y\nY=$X',
    '.env.local': '\uFEFFexport A=local\r\nB="local" # why\r\n',
    '.env.production': 'C=production',
  });
  expect(variableValues(path, { A: 'shell' }, ['A', 'B', 'C', 'D', 'E'])).toEqual({
    A: 'shell',
    B: 'local',
    C: 'base',
    D: 'local-shell',
  });
});
