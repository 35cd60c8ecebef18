import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { highlighter } from './highlighter.ts';

const components: Components = {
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
    if (!language || !highlighter.registered(language)) return <code>{children}</code>;
    return (
      <code>{toJsxRuntime(highlighter.highlight(language, String(children ?? '')), { Fragment, jsx, jsxs })}</code>
    );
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
