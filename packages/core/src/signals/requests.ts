import { shorten } from '../text.ts';
import { readFields } from './fields.ts';
import type { Tag } from './tags.ts';

export interface Ask {
  blocked: boolean;
  question: string;
  context: string;
  options: string[];
  recommendation: string | null;
}

export interface ProposalSignal {
  title: string;
  category: string;
  description: string;
}

const limits = { question: 2_000, context: 8_000, option: 500, options: 10, title: 200, category: 40 };

export function readAsk(tag: Tag): Ask | null {
  if (tag.name === 'judgment_needed') return readJudgment(tag.body);
  const [, kind, said = ''] =
    (tag.name === 'promise' && /^(blocked|decide)\s*(?::(.*))?$/is.exec(tag.body.trim())) || [];
  if (kind === undefined) return null;
  const blocked = kind.toLowerCase() === 'blocked';
  const question = said.trim() || (blocked ? 'The agent is blocked, and gave no reason.' : '');
  return bounded({ blocked, question, context: '', options: blocked ? [] : versus(question), recommendation: null });
}

/** One judgment is raised at a time: the last, with the earlier ones in its context. */
export function joinAsks(asks: Ask[]): Ask | null {
  const last = asks.at(-1);
  if (!last) return null;
  const earlier = asks.slice(0, -1).map((ask) => `Also asked: ${ask.question}`);
  return bounded({ ...last, context: [last.context, ...earlier].join('\n\n').trim() });
}

export function readProposal(tag: Tag): ProposalSignal | null {
  if (tag.name !== 'enhancement_proposal') return null;
  const fields = readFields(tag.body, ['title', 'category', 'description', 'rationale']);
  const description = [...fields.all('description'), ...fields.all('rationale'), fields.text].join('\n\n').trim();
  const title = fields.all('title')[0] ?? description.split('\n', 1)[0]?.replace(/^#+ |^title: */i, '');
  if (!title) return null;
  return {
    title: shorten(title.replace(/\s+/g, ' ').trim(), limits.title),
    category: shorten(fields.all('category')[0]?.toLowerCase() ?? 'general', limits.category),
    description: description === title && title.length <= limits.title ? '' : shorten(description, limits.context),
  };
}

function readJudgment(body: string): Ask | null {
  const fields = readFields(body, ['question', 'context', 'option', 'options', 'recommendation']);
  const [question = '', ...context] = [...fields.all('question'), fields.text, ...fields.all('context')].filter(
    Boolean,
  );
  const listed = fields.all('option', 'options');
  const options = listed.length === 1 ? listed.flatMap(listItems) : listed;
  return bounded({
    blocked: false,
    question,
    context: context.join('\n\n'),
    options: options.length > 0 ? options : versus(question),
    recommendation: fields.all('recommendation')[0] ?? null,
  });
}

function listItems(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim().replace(/^(?:[-*+]|\d+[.)]) +/, '') || []);
}

/** The options of a question that ends in "(A vs B)". */
function versus(question: string): string[] {
  const options = /\(((?:[^()]|\([^()]*\))*)\)[?.]?$/.exec(question)?.[1]?.split(/\s(?:vs\.?|versus)\s/i) ?? [];
  return options.length > 1 ? options.map((option) => option.trim()) : [];
}

function bounded(ask: Ask): Ask | null {
  if (ask.question === '') return null;
  return {
    blocked: ask.blocked,
    question: shorten(ask.question, limits.question),
    context: shorten(ask.context, limits.context),
    options: [...new Set(ask.options)].slice(0, limits.options).map((option) => shorten(option, limits.option)),
    recommendation: ask.recommendation && shorten(ask.recommendation, limits.question),
  };
}
