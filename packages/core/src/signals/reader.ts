import { plainText } from '../activity/plain-text.ts';
import { shorten } from '../text.ts';
import { closingTags, isClaim, isHedged, isSpokenOf, mentionsClaim, withStatusTags } from './claim.ts';
import { afterEcho, echoesOf } from './echo.ts';
import { type Ask, joinAsks, type ProposalSignal, readAsk, readProposal } from './requests.ts';
import { createTagStream } from './tag-stream.ts';
import { findTags, type Tag, withoutCutFence } from './tags.ts';

export interface Signals {
  claim: boolean;
  /** Something like a claim was written, but not so that it counts. */
  nearMiss: boolean;
  ask: Ask | null;
  /** The last paragraph, where the message ends by asking something with no signal. */
  trailingQuestion: string | null;
  proposals: ProposalSignal[];
  /** The final message without its signals. */
  summary: string;
}

export interface SignalReader {
  /** Takes the agent's own words as they stream. Without `continues`, they start a new message. */
  add(text: string, continues: boolean): void;
  finish(finalText: string, taskId: string | null): Signals;
}

const signalNames = ['promise', 'judgment_needed', 'enhancement_proposal'];
/** Answers in JSON, which their flows read. They are not for people. */
const answerNames = ['verdict', 'decision', 'improvements'];
const limits = { streamedTags: 1_000, asks: 10, proposals: 20, summary: 1_500 };

export function createSignalReader(prompt: string): SignalReader {
  const promptText = normalised(prompt);
  const echoes = echoesOf(promptText);
  const asks = new Map<string, Ask>();
  const proposals = new Map<string, ProposalSignal>();
  let streamedTags = 0;
  let claimedEarlier = false;
  let messageLength = 0;

  function collect(tag: Tag): void {
    const plain = { ...tag, body: plainText(tag.body) };
    const ask = readAsk(plain);
    const proposal = readProposal(plain);
    if (!ask && !proposal) return;
    // A bare BLOCKED has no placeholder in it, so the prompt's own spelling of it is meant.
    const isCopied = /^blocked$/i.test(tag.body.trim()) ? echoes.isEchoed(tag) : echoes.holds(tag.raw);
    if (isCopied || isSpokenOf(tag)) return;
    if (ask && asks.size < limits.asks) asks.set(ask.question, ask);
    if (proposal && proposals.size < limits.proposals) proposals.set(proposal.title.toLowerCase(), proposal);
  }

  const stream = createTagStream(signalNames, (tag) => {
    if (++streamedTags > limits.streamedTags) return;
    claimedEarlier ||= mentionsClaim(tag.raw) && !echoes.isEchoed(tag);
    collect(tag);
  });

  return {
    add(text, continues) {
      if (!continues) stream.endMessage();
      messageLength = (continues ? messageLength : 0) + text.length;
      stream.write(text);
    },
    finish(finalText, taskId) {
      const ownText = afterEcho(normalised(finalText), promptText);
      const text = stream.endMessage() ? withoutCutFence(ownText) : ownText;
      const tags = findTags(text, [...signalNames, 'ralph_status']);
      for (const tag of tags.slice(-limits.streamedTags)) collect(tag);
      const claim = closingTags(text, tags)
        .slice(-limits.streamedTags)
        .some((tag) => isClaim(tag, taskId) && !isSpokenOf(tag) && !isHedged(tag) && !echoes.isEchoed(tag));
      const ask = joinAsks([...asks.values()]);
      const prose = withoutTags(text, tags);
      const question = claim || ask ? null : closingQuestion(prose);
      return {
        claim,
        nearMiss: !claim && (claimedEarlier || mentionsClaim(text)),
        ask,
        trailingQuestion: question && !echoes.holds(question) ? question : null,
        proposals: [...proposals.values()],
        summary: summaryOf(prose, messageLength > Math.max(finalText.length, limits.summary) + limits.summary),
      };
    },
  };
}

/** Of a message that has lost its start, it is the last lines that say how it went. */
function summaryOf(prose: string, isCut: boolean): string {
  const text = withoutTags(prose, findTags(prose, answerNames));
  if (!isCut || text.length <= limits.summary) return shorten(text, limits.summary);
  const end = text.slice(-limits.summary);
  const boundary = [/\n\s*\n/, /\n/, /\s/].map((gap) => end.search(gap)).find((at) => at >= 0);
  return end.slice(boundary).trim();
}

function normalised(text: string): string {
  return withStatusTags(plainText(text));
}

function withoutTags(text: string, tags: Tag[]): string {
  const starts = [0, ...tags.map((tag) => tag.start + tag.raw.length)];
  const pieces = starts.map((start, index) => text.slice(start, tags[index]?.start));
  return pieces
    .join('')
    .replace(/^[*_]{4,6}$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** A question may be followed by a list of its choices. */
function closingQuestion(prose: string): string | null {
  const paragraphs = prose.slice(-limits.summary).split(/\n\s*\n/);
  const isChoice = (line: string): boolean => /^\s*(?:[-*+]|\w[.)]) /.test(line);
  const asks = (line = ''): boolean => /[?？][*_)]{0,3}$/.test(line.trimEnd());
  const onlyChoices = paragraphs.at(-1)?.split('\n').every(isChoice);
  const ending = paragraphs.slice(onlyChoices ? -2 : -1).join('\n\n');
  const lines = ending.split('\n');
  return asks(lines.at(-1)) || asks(lines.findLast((line) => line !== '' && !isChoice(line))) ? ending : null;
}
