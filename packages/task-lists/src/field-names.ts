/**
 * What real lists call each field, as JSON keys or as Markdown headings and labels. Letter case, spaces, `_` and `-`
 * don't matter. Where a task has two names for one field the earlier wins, and ralphd writes the first.
 */
const fieldNames = {
  id: 'id taskId storyId featureId',
  title: 'title name story task feature summary subject text content userStory',
  status: 'passes status state done completed complete isDone isCompleted passed passing pass finished checked',
  priority: 'priority prio',
  phase: 'phase order wave sprint milestone',
  dependsOn: 'dependencies dependsOn depends deps blockedBy dependency dependencias',
  blocks: 'blocks',
  description: 'description desc goal objective objetivo details prompt overview',
  steps: 'steps subtasks subtareas implementationSteps tasks checklist',
  criteria: `acceptanceCriteria acceptance criteria successCriteria passCriteria definitionOfDone dod doneWhen
    verification validation testStrategy`,
  check:
    'check checkCommand verifyCommand verificationCommand validationCommand testCommand checkCmd verifyCmd testCmd',
  pages: 'pages',
  category: 'category',
  optional: 'optional',
  notes: 'notes',
  spec: 'specFilePath specFile specPath spec taskFile file path',
  agent: 'agent',
  model: 'model',
  tier: 'tier',
  thinking: 'thinking',
};
export type Field = keyof typeof fieldNames;

/** Keys that hold tasks, then keys that hold groups of them. */
const listNames = {
  stories: 'userStories stories',
  tasks: 'tasks features items todos todo taskList backlog issues tickets requirements',
  groups: 'phases taskGroups groups epics milestones sprints stages sections categories waves',
};

interface Name<Meaning> {
  meaning: Meaning;
  /** The name's position in its table. */
  rank: number;
}

/** Only the letters and digits, in lower case. */
export function plainWord(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Turns a table of words into a look-up that takes any spelling of them. */
export function vocabulary<Meaning extends string>(
  table: Record<Meaning, string>,
): (word: string) => Name<Meaning> | undefined {
  const words = (Object.keys(table) as Meaning[]).flatMap((meaning) =>
    table[meaning].split(/\s+/).map((word) => ({ word, meaning })),
  );
  const names = new Map(words.map(({ word, meaning }, rank) => [plainWord(word) || word, { meaning, rank }]));
  // A list repeats the same few words on every task.
  const recent = new Map<string, Name<Meaning> | null>();
  return (word) => {
    let name = recent.get(word);
    if (name === undefined) {
      name = names.get(plainWord(word) || word) ?? null;
      if (recent.size === 1000) recent.clear();
      if (word.length < 100) recent.set(word, name);
    }
    return name ?? undefined;
  };
}

export const fieldNamed = vocabulary(fieldNames);
export const listNamed = vocabulary(listNames);

export function usualName(field: Field): string {
  return fieldNames[field].split(' ', 1).join();
}
