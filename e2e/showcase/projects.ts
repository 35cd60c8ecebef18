import { createRepository, type TestRepository } from '@ralphd/testkit';
import { prd } from '../harness/index.ts';

export const shopPage = (banner: string): string => `const books = { Middlemarch: 12, Persuasion: 9, 'Moby-Dick': 14 };
const card = ([title, price]) => \`<li><div></div><h3>\${title}</h3>$\${price}.00</li>\`;

export const page = () => \`<!doctype html><title>Bookshop</title>
<style>
  body { margin: 0; font: 20px Georgia, serif; background: #fbf7ef; color: #33291c }
  h1, ul, aside { margin: 0; padding: 24px 64px }
  aside { background: #2f5d46; color: white }
  ul { display: flex; gap: 40px; list-style: none }
  div { width: 240px; height: 320px; background: #b5654a; border-radius: 4px }
</style>
${banner}<h1>Bookshop</h1><ul>\${Object.entries(books).map(card).join('')}</ul>\`;
`;

export const testOf = (module: string, name: string, claim: string): string => `import assert from 'node:assert/strict';
import test from 'node:test';
import * as ${module} from '../src/${module}.js';

test('${name}', () => {
  assert.equal(${module}.${claim});
});
`;

function project(name: string, files: Record<string, string>, dev?: string): TestRepository {
  const scripts = { lint: 'node --check src/money.js', test: 'node --test', dev };
  return createRepository(
    {
      'AGENTS.md': 'Amounts are whole cents. Every module has a test.\n',
      'package.json': JSON.stringify({ name, type: 'module', scripts }, null, 2),
      'src/money.js': 'export const format = (cents) => (cents / 100).toFixed(2);\n',
      'test/money.test.js': testOf('money', 'formats cents', "format(1250), '12.50'"),
      ...files,
    },
    name,
  );
}

const stories: [title: string, ...dependsOn: string[]][] = [
  ['Total the cart in whole cents'],
  ['Show the free delivery banner'],
  ['Apply percentage discount codes', 'SHOP-1'],
  ['Reserve stock during checkout', 'SHOP-1'],
  ['Charge sales tax by region', 'SHOP-3'],
  ['Quote delivery by weight', 'SHOP-2', 'SHOP-3'],
  ['Take card payments', 'SHOP-4', 'SHOP-5', 'SHOP-6'],
  ['Email a receipt', 'SHOP-7'],
];

export const bookshop = (): TestRepository =>
  project(
    'bookshop',
    {
      'prd.json': prd(
        stories.map(([title, ...dependsOn], index) => ({
          id: `SHOP-${index + 1}`,
          title,
          dependsOn,
          acceptanceCriteria: ['Amounts stay in whole cents', 'A test covers it'],
        })),
      ),
      'src/page.js': shopPage(''),
      'server.js': `import { createServer } from 'node:http';
createServer(async (_, response) => {
  const { page } = await import('./src/page.js?' + Date.now());
  response.setHeader('content-type', 'text/html').end(page());
}).listen(process.env.PORT);
`,
    },
    'node server.js',
  );

export const ledger = (): TestRepository => project('ledger-api', {});
