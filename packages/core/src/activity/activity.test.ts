import { expect, it } from 'vitest';
import { activityOf, readableEntry } from './index.ts';

const call = (tool, subject, name = 'Tool') => ({ type: 'tool_call', id: '1', tool, name, subject });

it.each([
  ['npm test', 'testing'],
  ['cd app && CI=1 npx vitest run src/lint.test.ts 2>&1 | tail -20', 'testing'],
  ["/bin/bash -lc 'python3 -m pytest -q'", 'testing'],
  ['node --test', 'testing'],
  ['go test ./...', 'testing'],
  ['npx playwright test', 'testing'],
  ['pnpm run lint', 'linting'],
  ['./node_modules/.bin/tsc --noEmit', 'type checking'],
  ['cargo build --release', 'building'],
  ['npm install -D vitest', 'installing'],
  ['pip install pytest', 'installing'],
  ['git add -A && git commit -m "Fix the build"', 'committing'],
  ['cat test/sum.js', 'reading'],
  ['grep -rn pytest .', 'reading'],
  ["cat > src/sum.test.js <<'END'", 'writing tests'],
  ['test -f notes.md', 'running'],
  ['node server.js', 'running'],
])('takes the command `%s` for %s', (command, activity) => {
  expect(activityOf(call('shell', command))).toBe(activity);
});

it('tells writing tests from implementing by the file', () => {
  expect(activityOf(call('edit', 'src/sum.test.ts'))).toBe('writing tests');
  expect(activityOf(call('edit', 'tests/test_sum.py'))).toBe('writing tests');
  expect(activityOf(call('edit', 'src/latest.ts'))).toBe('implementing');
});

it('goes by what the agent does, not by what it talks about', () => {
  expect(activityOf({ type: 'text', text: 'Now I run npm test' })).toBe('thinking');
  expect(activityOf({ type: 'tool_result', id: '1', ok: true, output: 'git commit' })).toBe('thinking');
  expect(activityOf(call('web', 'https://example.com'))).toBe('researching');
  expect(activityOf(call('other', '', 'mcp__playwright__browser_click'))).toBe('browsing');
  expect(activityOf({ type: 'notice', level: 'info', text: 'Retrying' })).toBeNull();
});

it('writes an entry as whole lines, and a continuing piece as it is', () => {
  expect(readableEntry({ type: 'text', text: 'Hello' })).toBe('Hello\n');
  expect(readableEntry({ type: 'text', text: 'wor', continues: true })).toBe('wor');
  expect(readableEntry(call('shell', 'ls', 'Bash'))).toBe('→ Bash ls\n');
  expect(readableEntry({ type: 'tool_result', id: '1', ok: false, output: 'a\nb\n' })).toBe('  (failed) a\n  b\n');
  expect(readableEntry({ type: 'todos', todos: [{ text: 'Sum', status: 'completed' }] })).toBe('[x] Sum\n');
});

it("lets nothing in an entry drive the reader's terminal", () => {
  const text = '\u001b[2J\u001b[31mred\u001b[0m\u001b]52;c;aGk=\u0007\r\b\u009b1m\tend';
  expect(readableEntry({ type: 'raw', text })).toBe('red\tend\n');
});
