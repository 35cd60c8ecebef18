import { memo, type ReactNode } from 'react';
import { deferred } from '../kit/deferred.tsx';

const Rendered = deferred(async () => (await import('./rendered-markdown.tsx')).RenderedMarkdown, Plain);

/** Parsing more than this would stall the page, so longer text is shown as it is. */
const longestParsed = 60_000;

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return text.length > longestParsed ? <Plain text={text} /> : <Rendered text={text} />;
});

function Plain({ text }: { text: string }): ReactNode {
  return <p className="leading-relaxed whitespace-pre-wrap">{text}</p>;
}
