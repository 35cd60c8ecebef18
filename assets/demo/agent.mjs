// The scripted agent of `ralphd demo`. It is no model: it plays three fixed scenes against the real engine.
import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const prompt = await text(process.stdin);
const claim = '<promise>COMPLETE</promise>';

async function say(line) {
  console.log(`${line}\n`);
  await sleep(250);
}

async function write(path, code) {
  writeFileSync(path, `${code}\n`);
  await say(`Writing \`${path}\`:\n\n\`\`\`js\n${code}\n\`\`\``);
}

function writeTest(name, exported, title, assertion) {
  const imports = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${exported} } from '../src/${name}.js';`;
  return write(`test/${name}.test.js`, `${imports}\n\ntest('${title}', () => {\n  ${assertion}\n});`);
}

async function tip() {
  await say('Adding `tip`, which works in whole cents.');
  await writeTest('tip', 'tip', 'tips in whole cents', 'assert.equal(tip(4000, 15), 600);');
  await write('src/tip.js', 'export const tip = (cents, percent) => Math.round((cents * percent) / 100);');
  await say(`Added \`tip\`, with a test.\n\n${claim}`);
}

async function split() {
  if (!prompt.includes('What ralphd found')) {
    await say('Adding `split`, which shares a bill out.');
    await writeTest('split', 'split', 'loses no cent', 'assert.deepEqual(split(1000, 3), [334, 333, 333]);');
    await write(
      'src/split.js',
      'export const split = (cents, people) => Array(people).fill(Math.floor(cents / people));',
    );
    await say(`All tests pass. (They don't. Watch ralphd find that out.)\n\n${claim}`);
    return;
  }
  await say('ralphd ran the tests, and a cent went missing. The first people should each pay one more.');
  const share = 'Math.floor(cents / people) + (index < cents % people ? 1 : 0)';
  await write(
    'src/split.js',
    `export const split = (cents, people) =>\n  Array.from({ length: people }, (_, index) => ${share});`,
  );
  await say(`The shares now add up to the bill.\n\n${claim}`);
}

async function total() {
  const answer = /## A person has answered[\s\S]*?Answer: (.*)/.exec(prompt)?.[1];
  if (answer === undefined) {
    const judgment = {
      question: 'Should a cash total round up, or to the nearest dollar?',
      context: 'Rounding to the nearest dollar can leave a smaller tip than the one that was asked for.',
      options: ['Round up', 'Nearest dollar'],
      recommendation: 'Round up',
    };
    await say(
      `The task doesn't say which way to round.\n\n<judgment_needed>${JSON.stringify(judgment)}</judgment_needed>`,
    );
    return;
  }
  await say('Adding `roundedTotal`, now that the rounding is decided.');
  const [round, expected] = /near/i.test(answer) ? ['round', 4600] : ['ceil', 4700];
  await writeTest('total', 'roundedTotal', 'rounds to a dollar', `assert.equal(roundedTotal(4020, 15), ${expected});`);
  const sum = `Math.${round}((cents + tip(cents, percent)) / 100) * 100`;
  await write(
    'src/total.js',
    `import { tip } from './tip.js';\n\nexport const roundedTotal = (cents, percent) => ${sum};`,
  );
  await say(`Added \`roundedTotal\`, rounding as you decided.\n\n${claim}`);
}

const scenes = { 'TASK-1': tip, 'TASK-2': split, 'TASK-3': total };
await (
  scenes[process.env.RALPHD_TASK_ID] ?? (() => say('This scripted agent knows only the three tasks of the demo.'))
)();
