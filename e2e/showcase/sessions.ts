import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest, Step } from '@ralphd/testkit';
import { shopPage, testOf } from './projects.ts';

const read = (file_path: string) => ({ name: 'Read', args: { file_path } });
const write = (file_path: string, content: string) => ({ name: 'Write', args: { file_path, content } });
const tagged = (tag: string, value: unknown): string => `<${tag}>${JSON.stringify(value)}</${tag}>`;
const claim = (text: string): Step => ({ text: `${text}\n\n<promise>COMPLETE</promise>` });
const explore = { tools: ['AGENTS.md', 'src/money.js', 'test/money.test.js'].map(read) };

function todos(done: number, ...texts: string[]): Step {
  const statusAt = (index: number) => (index < done ? 'completed' : index === done ? 'in_progress' : 'pending');
  return { todos: texts.map((text, index) => ({ text, status: statusAt(index) })) };
}

function writes(module: string, source: string, test: string, expectation: string): Step {
  return {
    tools: [write(`test/${module}.test.js`, testOf(module, test, expectation)), write(`src/${module}.js`, source)],
  };
}

const discount = (amount: string): string => `const codes = { SPRING15: 15, STAFF30: 30 };

/** An unknown code takes nothing off. */
export function apply(cents, code) {
  const percent = codes[code.trim().toUpperCase()] ?? 0;
  return ${amount};
}
`;

const tax = `export function taxOn(cents, region) {
  return Math.round(cents * { CA: 0.0725, NY: 0.04, OR: 0 }[region]);
}
`;

/** A session goes by the first words that its prompt holds. One that runs out of steps stays at work. */
const sessions: [words: RegExp, ...steps: Step[]][] = [
  [
    /# Task SHOP-1:/,
    explore,
    writes(
      'cart',
      'export const total = (prices) => prices.reduce((a, b) => a + b, 0);\n',
      'adds',
      'total([5, 7]), 12',
    ),
    claim('The cart adds its lines in whole cents, and an empty cart costs nothing.'),
  ],
  [
    /# Task SHOP-2:/,
    { tools: [read('src/page.js')] },
    { tools: [write('src/page.js', shopPage('<aside>Free delivery on orders over $30</aside>'))] },
    claim(
      `A banner above the catalogue offers free delivery over $30.\n\n${tagged('enhancement_proposal', {
        title: 'Cache the rendered catalogue',
        category: 'performance',
        description: '`page()` renders every card on each request, though the books change once a day.',
      })}`,
    ),
  ],
  [
    /# Task SHOP-3:[\s\S]*What ralphd found/,
    { text: 'The test expects 849 and gets 849.15: my discount leaves a **fraction of a cent**.', ...explore },
    { tools: [read('src/discount.js')] },
    { tools: [write('src/discount.js', discount('cents - Math.round((cents * percent) / 100)'))] },
    { shell: 'npm test' },
    claim('Discounts now round to a whole cent, once, on the amount taken off.'),
  ],
  [
    /# Task SHOP-3:/,
    writes('discount', discount('cents * (1 - percent / 100)'), 'takes 15% off', "apply(999, 'spring15'), 849"),
    claim('Discount codes take a percentage off the total, in any letter case.'),
  ],
  [
    /# Task SHOP-4:/,
    explore,
    {
      text: `Reserving needs a rule for abandoned carts.\n\n${tagged('judgment_needed', {
        question: 'How long should a checkout hold its stock?',
        context: 'Many titles have a single copy. A long hold blocks other buyers; a short one can sell it twice.',
        options: ['15 minutes', 'One hour', 'Until payment fails'],
        recommendation: '15 minutes',
      })}`,
    },
  ],
  [
    /# Task SHOP-5:/,
    { text: 'I will see how amounts are rounded before I add tax to them.', ...explore },
    writes('tax', tax, 'taxes California', "taxOn(2000, 'CA'), 145"),
    { shell: 'node --test test/tax.test.js' },
    {
      text: `Tax is rounded **once per order**, after the discount, so the receipt always adds up:\n\n\`\`\`js\n${tax}\`\`\`\n\nAn unknown region gives \`NaN\`, so that is next.`,
      ...todos(
        2,
        'Read how amounts are rounded',
        'Add the rates, with a test',
        'Refuse an unknown region',
        'Update the docs',
      ),
    },
    { tools: [read('src/discount.js')] },
  ],
  [
    /# Task SHOP-6:/,
    explore,
    writes(
      'delivery',
      'export const quote = (grams) => 399 + Math.ceil(grams / 500) * 50;\n',
      'quotes',
      'quote(600), 499',
    ),
  ],
  [/You are Product/, explore, { text: '`format` prints a refund of half a cent as "-0.00". It should print "0.00".' }],
  [/You are the Architect/, { text: 'Round once in a new `round` module, and test the negative half cent.' }],
  [
    /You are the Engineer/,
    writes(
      'round',
      'export const cents = (amount) => Math.round(amount) + 0;\n',
      'has no minus zero',
      'cents(-0.4), 0',
    ),
    { text: 'Never print a negative zero\n\nAmounts are rounded in one place, which turns -0 into 0.' },
  ],
  [
    /You are the Reviewer/,
    {
      text: tagged('verdict', {
        approved: true,
        reason: 'The test fails without the change, and no caller is affected.',
        criteria: [{ criterion: 'No amount prints as -0.00', met: true, reason: 'See test/round.test.js.' }],
      }),
    },
  ],
  [/You are the Director/, { text: tagged('decision', { action: 'continue', reason: 'The hand-over is clear.' }) }],
  [/retrospective of a sprint/, { text: tagged('improvements', []) }],
  [/Document every endpoint[\s\S]*Refunds have/, { tools: [read('docs/refunds.md')] }],
  [
    /Document every endpoint/,
    { tools: [write('docs/refunds.md', '# POST /refunds\n')] },
    { text: 'Refunds have a page. Transfers are next.' },
  ],
];

const usage = { input_tokens: 9000, cache_read_input_tokens: 42_000, output_tokens: 1400 };

export async function nextStep({ prompt, turn }: ModelRequest): Promise<Step> {
  const [, ...steps] = sessions.find(([words]) => words.test(prompt)) ?? [];
  const step = steps[turn];
  // A model takes a moment, and the timeline should show it.
  await sleep(800);
  return step ? { ...step, usage } : { hang: true };
}
