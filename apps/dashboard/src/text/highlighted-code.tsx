import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import type { ReactNode } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';
import { highlighter } from './highlighter.ts';

export function HighlightedCode({ language, text }: { language: string; text: string }): ReactNode {
  if (!highlighter.registered(language)) return text;
  return toJsxRuntime(highlighter.highlight(language, text), { Fragment, jsx, jsxs });
}
