import type { ReactNode } from 'react';

import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { deferred } from '../kit/deferred.tsx';

/** The grammars weigh more than the rest of Markdown, and most text has no code. */
const HighlightedCode = deferred(
  async () => (await import('./highlighted-code.tsx')).HighlightedCode,
  ({ text }) => text,
);

/** A paragraph that is one tag, such as `<promise>COMPLETE</promise>`, is said to ralphd and not to the reader. */
const signal = /^<(\w+)>.*<\/\1>$/s;

const components: Components = {
  p: ({ children }) => (
    <p className={signal.test([children].flat().join('')) ? 'font-mono text-xs/5 text-muted' : undefined}>{children}</p>
  ),
  // A relative link would point into the dashboard, and other schemes can start programs.
  a: ({ href, children }) =>
    href && /^https?:\/\//i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  // Loading an image would tell its host that it was read.
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  code({ className, children }) {
    const language = className?.replace('language-', '');
    return <code>{language ? <HighlightedCode language={language} text={String(children ?? '')} /> : children}</code>;
  },
};

/** HTML in the source is shown as the text that it is. */
export function RenderedMarkdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown prose prose-sm">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
