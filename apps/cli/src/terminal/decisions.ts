import type { Judgment, Plan, Proposal, TaskSpec } from '@ralphd/contracts';
import { coloredPatch, columns, indent } from './layout.ts';
import { colors } from './output.ts';
import { marks } from './wording.ts';

export function judgmentLines(judgment: Judgment, about: string[] = []): string[] {
  const { id, loopName, taskId, options, recommendation, answer } = judgment;
  const recommended = (text: string): string => (text === recommendation ? colors.dim(' (recommended)') : '');
  const body = [
    colors.bold(judgment.question),
    judgment.context,
    ...about,
    ...options.map((text, index) => `${colors.cyan(`${index + 1}.`)} ${text}${recommended(text)}`),
    recommendation && !options.includes(recommendation) && `Recommended: ${recommendation}`,
    answer !== null && `Answered: ${answer}`,
  ];
  return [
    `${answer === null ? marks.attention : marks.good} Judgment ${id} ${colors.dim([loopName, taskId].filter(Boolean).join(' · '))}`,
    ...indent(body.filter(Boolean).join('\n')),
  ];
}

export function planOutline({ tasks }: Plan): string[] {
  const after = ({ dependsOn }: TaskSpec): string =>
    dependsOn.length > 0 ? colors.dim(` (after ${dependsOn.join(', ')})`) : '';
  return columns(tasks.map((task) => [task.id, task.title + after(task)]));
}

export function taskLines(task: TaskSpec): string[] {
  const body = [
    task.description,
    task.dependsOn.length > 0 && `After: ${task.dependsOn.join(', ')}`,
    ...task.steps.map((step, index) => `${index + 1}. ${step}`),
    ...task.criteria.map((criterion) => `Criterion: ${criterion}`),
    task.check && `Check: ${task.check}`,
    task.notes,
  ];
  return [colors.bold(`${task.id}  ${task.title}`), ...indent(body.filter(Boolean).join('\n'))];
}

export function proposalLines({ id, title, category, repeats, description, patch }: Proposal): string[] {
  const about = [`proposal ${id}`, category, repeats > 1 && `proposed ${repeats} times`].filter(Boolean).join(' · ');
  return [
    `${colors.bold(title)}  ${colors.dim(about)}`,
    ...indent(description),
    ...(patch ? ['', ...coloredPatch(patch)] : []),
  ];
}
