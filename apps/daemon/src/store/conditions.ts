import { UserError } from '@ralphd/contracts';
import { type Column, eq, type SQL, sql } from 'drizzle-orm';

export const param = sql.placeholder;

/** No condition where no value was given. */
export function matches(column: Column, value: string | number | undefined): SQL | undefined {
  return value === undefined ? undefined : eq(column, value);
}

export function contains(column: Column, text: string): SQL {
  return sql`instr(lower(${column}), lower(${text})) > 0`;
}

export function found<Row>(row: Row | undefined, what: string, fix: string): Row {
  if (row === undefined) throw new UserError(`There is no ${what}.`, fix, 'not-found');
  return row;
}
