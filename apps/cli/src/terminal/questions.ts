import { confirm, isCancel, selectKey, text } from '@clack/prompts';
import { Interrupted } from './failure.ts';

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new Interrupted();
  return answer as Exclude<Answer, symbol>;
}

/** Enter alone means no. */
export async function askYesOrNo(message: string): Promise<boolean> {
  return answered(await confirm({ message, initialValue: false }));
}

export async function askText(message: string): Promise<string> {
  return answered(
    await text({ message, validate: (value) => (value?.trim() ? undefined : 'Type it, or press Ctrl-C.') }),
  );
}

/** Resolves to the key that was pressed. */
export async function askKey(message: string, labelsByKey: Record<string, string>): Promise<string> {
  const options = Object.entries(labelsByKey).map(([value, label]) => ({ value, label }));
  return answered(await selectKey({ message, options }));
}
