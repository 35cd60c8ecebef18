import { lazy, memo, type ReactNode, Suspense } from 'react';

const Rendered = lazy(() => import('./rendered-markdown.tsx'));

/** Parsing more than this would stall the page, so longer text is shown as it is. */
const longestParsed = 60_000;

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const plain = <p className="leading-relaxed whitespace-pre-wrap">{text}</p>;
  if (text.length > longestParsed) return plain;
  return (
    <Suspense fallback={plain}>
      <Rendered text={text} />
    </Suspense>
  );
});
