import type { Check, TaskSpec } from '@ralphd/contracts';
import Mustache from 'mustache';
import { shorten } from '../text.ts';
import type { AgentStep, TaskKind, TaskMemory } from '../work.ts';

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
  spent: string;
}

/**
 * The part that never changes comes first, for the model's cache. What users wrote is passed whole;
 * what ralphd carries between iterations is bounded, so that iteration 500's prompt is no longer than the first's.
 */
export function composePrompt(briefing: Briefing): string {
  const { texts, step, kind, spec, memory, project } = briefing;
  const claims = step.role === 'worker';
  const earlier = briefing.answers.filter(({ question }) => question !== memory.answer?.question);
  const handovers = memory.sprint?.handovers ?? [];
  const view = {
    ...project,
    claims,
    checks: listed(project.checks.map(({ command }) => command)),
    isTask: kind === 'build' || kind === 'flag',
    isOutcome: kind === 'outcome',
    isPlan: kind === 'plan',
    isSprint: kind === 'sprint',
    task: { ...spec, steps: listed(spec.steps), criteria: listed(spec.criteria), pages: spec.pages.join(', ') },
    writes: step.writes,
    orders: step.instructions,
    handovers: listed(
      handovers.map(({ role, text }) => `${role}: ${shorten(text, Math.floor(4800 / Math.max(handovers.length, 4)))}`),
    ),
    handover: kind === 'sprint' ? '' : shorten(memory.note ?? '', 700),
    todos:
      step.writes &&
      listed(
        within(
          400,
          (memory.todos ?? []).filter(({ status }) => status !== 'completed').map(({ text }) => shorten(text, 120)),
        ),
      ),
    feedback: (step.writes || step.role === 'director') && memory.feedback,
    nearMiss: claims && memory.nearMiss,
    answer: memory.answer && { question: shorten(memory.answer.question, 500), text: memory.answer.answer },
    answers: listed(
      within(
        700,
        earlier.map(({ question, answer }) => `${shorten(question, 140)} Answer: ${shorten(answer, 200)}`),
      ),
    ),
    rejected:
      project.proposals &&
      listed(
        within(
          300,
          briefing.rejectedProposals.map((title) => shorten(title, 80)),
        ),
      ),
    steeringNotes: listed(briefing.notes),
    hasSavedWork: step.writes && briefing.hasSavedWork,
    diffFile: briefing.diffFile,
    spent: step.role === 'director' && briefing.spent,
  };
  const render = (template: string): string => Mustache.render(template, view, {}, { escape: String }).trim();
  return `${[texts.role.trim(), render(texts.signals), render(texts.briefing)].join('\n\n')}\n`;
}

/** Lets a template put a heading over a list only when the list has items. */
function listed(items: string[]): { items: string[] } | false {
  return items.length > 0 && { items };
}

function within(length: number, items: string[]): string[] {
  let used = 0;
  return items.filter((item) => {
    used += item.length;
    return used <= length;
  });
}
