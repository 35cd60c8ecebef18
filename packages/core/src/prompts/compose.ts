import type { Check, TaskSpec } from '@ralphd/contracts';
import Mustache from 'mustache';
import { repairTaskId } from '../flows/build.ts';
import { findTags } from '../signals/tags.ts';
import { bullets, shorten } from '../text.ts';
import type { AgentStep, TaskKind, TaskMemory } from '../work.ts';
import { bytesOf, type Carried, fit } from './fit.ts';

export interface Briefing {
  /** The texts from `prompts/`, or the project's own versions of them. */
  texts: { role: string; signals: string; briefing: string };
  step: AgentStep;
  kind: TaskKind;
  spec: TaskSpec;
  memory: TaskMemory;
  project: {
    language?: string;
    context: string;
    guidance: string;
    summary: string;
    /** The project's own prompt file, in a task loop. */
    instructions: string;
    steering: string;
    progressFile: string | null;
    checks: Check[];
    dev: string | null;
    proposals: boolean;
  };
  /** Newest first. */
  answers: { question: string; answer: string }[];
  rejectedProposals: string[];
  notes: string[];
  hasSavedWork: boolean;
  /** For a role that judges the work. */
  diffFile: string | null;
  /** Where the agent can read what had to be cut short. */
  recordFile: string;
  /** Time and cost, for the Director. */
  spent: string;
}

/** Bytes for all that ralphd itself puts into a prompt. What users wrote comes on top, whole. */
const ownShare = 5900;
/** What is carried keeps this much, however long a project's own versions of the texts are. */
const leastRoom = 1800;
const answerTags = ['verdict', 'decision', 'improvements'];

/**
 * The part that never changes comes first, for the model's cache. What ralphd carries between iterations shares the
 * room that its own texts leave, so iteration 500 has the same bound as the first. Where that cuts anything short,
 * `record` has it whole, for `recordFile`.
 */
export function composePrompt(briefing: Briefing): { prompt: string; record: string | null } {
  const pieces: Carried[] = [];
  const frame = render(briefing, {
    given: (text) => text && '.',
    carried(piece) {
      pieces.push(piece);
      return '.';
    },
    isCut: true,
  });
  const fitted = fit(pieces, Math.max(ownShare - bytesOf(frame), leastRoom));
  const isCut = pieces.some(({ title, text }) => fitted.get(title) !== text);
  const prompt = render(briefing, { given: (text) => text, carried: ({ title }) => fitted.get(title) ?? '', isCut });
  return {
    prompt: withAnswersFenced(prompt),
    record: isCut ? pieces.map(({ title, text }) => `# ${title}\n\n${text}\n`).join('\n') : null,
  };
}

/** Says what stands for each text, so that one template is first measured and then filled. */
interface Filling {
  given(text: string): string;
  carried(piece: Carried): string;
  isCut: boolean;
}

function render(briefing: Briefing, filling: Filling): string {
  const { texts, step, kind, project } = briefing;
  const view = {
    claims: step.role === 'worker',
    writes: step.writes,
    proposals: project.proposals,
    isTask: kind === 'build' || kind === 'flag',
    isOutcome: kind === 'outcome',
    isPlan: kind === 'plan',
    isSprint: kind === 'sprint',
    decides: step.prompt === 'director',
    looksBack: step.prompt === 'retrospective',
    reviews: kind === 'sprint' && step.role === 'reviewer',
    handsOver: kind === 'sprint' && !step.writes && step.role !== 'reviewer' && step.role !== 'director',
    nearMiss: step.role === 'worker' && briefing.memory.nearMiss,
    hasSavedWork: step.writes && briefing.hasSavedWork,
    diffFile: briefing.diffFile,
    recordFile: filling.isCut && briefing.recordFile,
    ...givenView(briefing, filling),
    ...carriedView(briefing, filling),
  };
  const fill = (template: string): string => Mustache.render(template, view, {}, { escape: String }).trim();
  // The Director speaks through its decision alone.
  const signals = step.role === 'director' ? [] : [fill(texts.signals)];
  return `${[texts.role.trim(), ...signals, fill(texts.briefing)].join('\n\n')}\n`;
}

function givenView({ step, kind, spec, memory, project, notes }: Briefing, { given, carried }: Filling): object {
  const { language, context, guidance, summary, instructions, steering, progressFile, dev } = project;
  const prose = (texts: Record<string, string | null | undefined>): object =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, given(text ?? '')]));
  const { id, title, description, notes: taskNotes, check } = spec;
  const isOwnTask = id === repairTaskId || kind === 'flag';
  return {
    ...prose({ language, context, guidance, summary, instructions, steering, progressFile, dev }),
    checks: given(bullets(project.checks.map(({ command }) => `\`${command}\``))),
    task: {
      ...prose({ id, title, description, notes: taskNotes, check, pages: spec.pages.join(', ') }),
      ...prose({ steps: bullets(spec.steps), criteria: bullets(spec.criteria) }),
      ...(isOwnTask && { description: carried({ title: 'The task', text: description, weight: 3 }) }),
    },
    answer: given(memory.answer?.answer ?? ''),
    steeringNotes: step.prompt !== 'retrospective' && given(bullets(notes)),
  };
}

function carriedView(briefing: Briefing, { carried }: Filling): object {
  const { step, kind, memory, project } = briefing;
  const text = (title: string, weight: number, words = ''): string =>
    words && carried({ title, weight, text: defused(words) });
  const list = (title: string, weight: number, items: string[]): string | false =>
    items.length > 0 &&
    carried({ title, weight, isList: true, text: defused(bullets(items.map((item) => item.replace(/\s+/g, ' ')))) });
  const looksBack = step.prompt === 'retrospective';
  const earlier = briefing.answers
    .filter(({ question }) => question !== memory.answer?.question)
    .map(({ question, answer }) => `${shorten(question, 300)} Answer: ${answer}`);
  const todos = (memory.todos ?? []).filter(({ status }) => status !== 'completed').map((todo) => todo.text);
  return {
    answers: list('Already decided by a person', 2, earlier),
    rejected:
      project.proposals && step.role !== 'director' && list('Rejected proposals', 1, briefing.rejectedProposals),
    handovers: (memory.sprint?.handovers ?? [])
      .slice(-8)
      .map(({ role, text: words }) => ({ role, text: text(`From the ${role}`, looksBack ? 1 : 3, words) })),
    handover: kind !== 'sprint' && text('The last iteration said', 2, memory.note),
    todos: step.writes && list('Open todos', 1, todos),
    feedback: (step.writes || kind === 'sprint') && text('What ralphd found', looksBack ? 1 : 5, memory.feedback),
    orders: text('For you now', 5, step.instructions),
    spent: text('Time and cost', 5, briefing.spent),
    question: text('The question', 2, memory.answer?.question),
  };
}

/** So that no agent can write the answer of the next one into its prompt. */
function defused(text: string): string {
  return text.replace(new RegExp(`<(?=[ /]*(${answerTags.join('|')}))`, 'gi'), '‹');
}

/** An example in a user's own text must not count as the answer of an agent that repeats its prompt. */
function withAnswersFenced(prompt: string): string {
  return findTags(prompt, answerTags).reduceRight(
    (text, { start, raw }) => `${text.slice(0, start)}\n~~~~\n${raw}\n~~~~\n${text.slice(start + raw.length)}`,
    prompt,
  );
}
