import { type TaskSpec, Tier } from '@ralphd/contracts';
import { fieldNamed, plainWord } from '../field-names.ts';
import { priorityOf } from '../priority.ts';
import { oneLine } from '../title.ts';
import { type BodyField, readBody } from './item-body.ts';
import { leadingId } from './item-ids.ts';
import type { Item } from './items.ts';
import { withoutComments } from './lines.ts';
import type { LinkedFile } from './linked-files.ts';

const effortMarker = /\[esfuerzo (low|med|high)\]/i;
const priorityTag = /(?:^|[[(*])(P\d)[\])*:]/;
const optionalHeading = /^(optional|future|futureenhancements|futurework|nicetohaves?|stretchgoals|opcional)$/;

/** The whole title must say so, apart from a remark: `Optional (later)` does, `Optional chaining` doesn't. */
function isOptional(heading: string): boolean {
  return optionalHeading.test(plainWord(heading.split(/ [-–—(/]|:/, 1).join())) || /\(optional\)/i.test(heading);
}

function headingPriority(heading: string): number | undefined {
  const stated = /(\p{L}{1,12})[ -]priority|priorit(?:y|é):? (\w+)|\b(P\d)\b/iu.exec(heading);
  const words = stated
    ? [stated[1], /priority:? (\w+)/i.exec(heading)?.[1], stated[2], stated[3]]
    : [heading.replace(/\d/g, '#1')];
  return words.map(priorityOf).find((priority) => priority !== undefined);
}

interface Section {
  priority: number | undefined;
  optional: boolean;
}

const sectionsByHeadings = new WeakMap<string[], Section>();

/** What the headings above an item say about it. The nearest priority counts. */
export function sectionOf({ headings }: Item): Section {
  const section = sectionsByHeadings.get(headings) ?? {
    priority: headings.map(headingPriority).find((priority) => priority !== undefined),
    optional: headings.some(isOptional),
  };
  sectionsByHeadings.set(headings, section);
  return section;
}

function itemTitle(item: Item, id: string, linked: LinkedFile | undefined): string {
  const lead = leadingId(item.text);
  let text = withoutComments(item.text).replace(effortMarker, '');
  if (linked) text = text.replace(linked.link, () => (/\.md\W?$/i.test(linked.label) ? '' : linked.label));
  if (lead?.id === id) text = text.slice(leadingId(text)?.written.length ?? 0);
  const title = oneLine(text.replace(/(`[^`]*`)|\*\*/g, '$1'));
  return title.replace(/\\(?=<!--)/g, '') || linked?.label || id;
}

interface ItemTask {
  task: TaskSpec;
  /** Only where the item states one, or its heading does and it has no parent. */
  priority: number | undefined;
  /** Its dependencies, in prose. */
  mentions: string[];
}

/** What an item, the lines under it and its linked file say. */
export function itemTask(item: Item, id: string, linked: LinkedFile | undefined): ItemTask {
  const section = sectionOf(item);
  const parts = readBody(item.body);
  const own = (field: BodyField): string[] => parts.filter((part) => part.field === field).map((part) => part.text);
  const sections = Object.entries(linked?.sections ?? {}).map(([name, value]) => ({
    name,
    value,
    field: fieldNamed(name)?.meaning,
  }));
  const texts = (field: BodyField): string[] => [
    ...own(field),
    ...sections.filter((section) => section.field === field).flatMap((section) => section.value),
  ];
  const others = sections.filter(
    ({ field = '', value }) => value.length > 0 && !['title', 'description', 'steps', 'criteria'].includes(field),
  );
  const steps = texts('steps');
  const efforts = (effortMarker.test(item.text) ? [item.text] : steps).map((text) =>
    effortMarker.exec(text)?.[1]?.toLowerCase(),
  );
  const tier = Tier.options.findLast((option) => efforts.includes(option));
  const [check] = own('check');
  const notes = [
    ...(item.parent ? [`Part of: ${withoutComments(item.parent.text).slice(0, 200).trim()}`] : []),
    ...(linked ? [`Task file: ${linked.source.path}`] : []),
    ...others.map(({ name, value }) => `${name}:\n${[value].flat().join('\n')}`),
  ];
  return {
    priority:
      priorityOf(own('priority')[0] ?? priorityTag.exec(item.text)?.[1]) ??
      (item.parent ? undefined : section.priority),
    mentions: own('dependsOn'),
    task: {
      id,
      title: itemTitle(item, id, linked),
      status: item.status,
      priority: 0,
      dependsOn: [],
      description: texts('description').filter(Boolean).join('\n\n'),
      steps,
      criteria: texts('criteria'),
      notes: notes.join('\n'),
      pages: [],
      optional: item.isStarred || section.optional,
      choice: tier ? { tier } : {},
      ...(check && { check }),
      ...(item.headings[0] && { category: item.headings[0] }),
    },
  };
}
