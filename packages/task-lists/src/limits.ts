import { UserError } from '@ralphd/contracts';

export const limits = {
  /** In one file. */
  characters: 32_000_000,
  /** In one Markdown file. */
  lines: 500_000,
  tasks: 50_000,
  dependencies: 1_000_000,
  /** Levels of JSON values, or of Markdown boxes. */
  nesting: 40,
} as const;

export function pastLimit(place: string, limit: keyof typeof limits): UserError {
  const unit = limit === 'nesting' ? 'levels of nesting' : limit;
  return new UserError(
    `${place}: there are more than ${limits[limit].toLocaleString('en-US')} ${unit}, which is ralphd's limit.`,
    limit === 'nesting' ? 'Flatten the list.' : 'Split the list, or move finished tasks out of it.',
  );
}
