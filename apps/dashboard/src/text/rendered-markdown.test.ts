import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { HighlightedCode } from './highlighted-code.tsx';
import { Ansi } from './output.tsx';
import { RenderedMarkdown } from './rendered-markdown.tsx';

const html = (text: string) =>
  renderToStaticMarkup(
    createElement(QueryClientProvider, { client: new QueryClient() }, createElement(RenderedMarkdown, { text })),
  );

test('markup that an agent wrote stays text', () => {
  const shown = html(
    '<svg onload="alert(1)"></svg>\n\n<script>alert(1)</script>\n\n```html\n<script>alert(1)</script>\n```',
  );
  expect(shown).not.toMatch(/<(svg|script)/);
  expect(shown).toContain('&lt;script&gt;alert(1)');
});

test('an image is named, and never loaded', () => {
  const shown = html('![chart](https://example.com/seen.png)');
  expect(shown).toContain('[image: chart]');
  expect(shown).not.toContain('example.com');
});

test('only web addresses become links', () => {
  expect(html('[a](javascript:alert(1)) [b](/project) [c](//example.com) [d](vscode://open)')).not.toContain('<a');
  expect(html('[docs](https://example.com)')).toMatch(/<a href="https:\/\/example.com"[^>]* rel="noopener noreferrer"/);
});

test('code is highlighted, and terminal colours are kept', () => {
  expect(renderToStaticMarkup(createElement(HighlightedCode, { language: 'ts', text: 'const a = "<b>";' }))).toMatch(
    /<span class="hljs-keyword">const<\/span>.*&lt;b&gt;/,
  );
  expect(renderToStaticMarkup(createElement(Ansi, { text: '\u001b[31m<b>FAIL\u001b[0m' }))).toBe(
    '<span class="ansi-red-fg">&lt;b&gt;FAIL</span>',
  );
});
