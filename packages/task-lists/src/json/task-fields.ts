import { AgentChoice, AgentName, type TaskSpec, Tier } from '@ralphd/contracts';
import { type Field, fieldNamed } from '../field-names.ts';
import { priorityOf } from '../priority.ts';
import type { Entry } from './entries.ts';
import { isStatusField } from './entry-status.ts';
import { itemsOf, labelled, scalarText, textOf } from './fields.ts';
import type { JsonObject } from './json-document.ts';
import { pointerOf, type Spec } from './specs.ts';

/** A key of an entry or of its spec. */
export interface Slot {
  object: JsonObject;
  key: string;
  value: unknown;
  rank: number;
}

/** A task's keys, sorted by meaning. */
export interface TaskFields {
  chosen: Partial<Record<Field, Slot>>;
  /** Every key for `dependsOn` and `blocks`, since those add up. */
  links: Slot[];
  /** All that is left, as text. */
  notes: string;
}

function isEmpty(value: unknown): boolean {
  return value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

function choiceWord(value: unknown): unknown {
  return typeof value === 'string' ? value.toLowerCase().replace(/^medium$/, 'med') : value;
}

const isStrings = (value: unknown): boolean => [value].flat().every((item) => typeof item === 'string');

/** A value that fails its field's test means something else, and goes into the notes. */
const valueTests: Partial<Record<Field, (value: unknown) => boolean>> = {
  title: (value) => scalarText(value) !== undefined,
  category: (value) => scalarText(value) !== undefined,
  priority: (value) => priorityOf(value) !== undefined,
  check: (value) => isStrings(value) && textOf(value) !== '',
  pages: (value) => isStrings(value) && itemsOf(value).every((page) => /^\/(?![/\\])\S*$/.test(page)),
  optional: (value) => typeof value === 'boolean',
  agent: (value) => AgentName.safeParse(choiceWord(value)).success,
  model: (value) => typeof value === 'string' && /^\w[\w.:/@[\]-]*$/.test(value),
  tier: (value) => Tier.safeParse(choiceWord(value)).success,
  thinking: (value) => typeof value === 'boolean',
  phase: () => false,
  spec: () => false,
  status: () => false,
};

/** Where the entry and its spec use the same name, the entry wins. */
export function sortFields(entry: Entry, spec: Spec | undefined): TaskFields {
  const pointerKey = pointerOf(entry)?.key;
  const chosen: TaskFields['chosen'] = {};
  const links: Slot[] = [];
  const others: Slot[] = [];
  for (const object of spec ? [entry.object, spec.object] : [entry.object]) {
    // A Markdown spec is never written, so an empty value in the entry is how its field is cleared.
    const clears = spec !== undefined && !spec.document && object === entry.object;
    for (const key of Object.keys(object)) {
      const value = object[key];
      const name = fieldNamed(key);
      const slot = { object, key, value, rank: name?.rank ?? 0 };
      if (name?.meaning === 'dependsOn' || name?.meaning === 'blocks') links.push(slot);
      else if (
        (isEmpty(value) && !(clears && name)) ||
        name?.meaning === 'id' ||
        key === pointerKey ||
        isStatusField(key, value)
      )
        continue;
      else if (!name || valueTests[name.meaning]?.(value) === false) others.push(slot);
      else {
        const rival = chosen[name.meaning];
        const [winner, loser] = rival && rival.rank <= slot.rank ? [rival, slot] : [slot, rival];
        chosen[name.meaning] = winner;
        if (loser && loser.value !== winner.value) others.push(loser);
      }
    }
  }
  const notes = textOf(chosen.notes?.value);
  if (others.length === 0) return { chosen, links, notes };
  return { chosen, links, notes: textOf([notes, ...others.map(({ key, value }) => labelled(key, value))]) };
}

function choiceOf({ agent, model, tier, thinking }: TaskFields['chosen']): AgentChoice {
  if (!(agent ?? model ?? tier ?? thinking)) return {};
  return AgentChoice.parse({
    ...(agent && { agent: choiceWord(agent.value) }),
    ...(model && { model: model.value }),
    ...(tier && { tier: choiceWord(tier.value) }),
    ...(thinking && { thinking: thinking.value }),
  });
}

/** The whole task, given the parts of it that depend on the rest of the list. */
export function taskOf(
  { chosen, notes }: TaskFields,
  listed: Pick<TaskSpec, 'id' | 'title' | 'status' | 'priority' | 'dependsOn'>,
): TaskSpec {
  const task: TaskSpec = {
    id: listed.id,
    title: listed.title,
    status: listed.status,
    priority: listed.priority,
    dependsOn: listed.dependsOn,
    description: textOf(chosen.description?.value),
    steps: itemsOf(chosen.steps?.value),
    criteria: itemsOf(chosen.criteria?.value),
    pages: itemsOf(chosen.pages?.value),
    notes,
    optional: chosen.optional?.value === true,
    choice: choiceOf(chosen),
  };
  if (chosen.check) task.check = [chosen.check.value].flat().join(' && ').trim();
  if (chosen.category) task.category = textOf(chosen.category.value);
  return task;
}
