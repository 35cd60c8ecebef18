import type { SQL } from 'drizzle-orm';
import type { SQLiteTable, SQLiteUpdateSetSource } from 'drizzle-orm/sqlite-core';
import { param } from './conditions.ts';
import type { Database } from './database.ts';

type Values = Record<string, unknown>;

/**
 * Sets any fields of the row that `where` finds by its placeholders. An undefined field is left as it is.
 * Building a statement costs far more than running it, so each set of fields is prepared once.
 */
export function updater<Table extends SQLiteTable>(
  db: Database,
  table: Table,
  where: SQL | undefined,
): (key: Values, fields: Partial<Table['$inferSelect']>) => void {
  const prepared = new Map<string, { run(values: Values): unknown }>();
  return (key, fields) => {
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    if (given.length === 0) return;
    // A placeholder of a JSON column would store null as the text "null".
    const shape = given.map(([name, value]) => (value === null ? `${name}!` : name)).join();
    const build = () => {
      const columns = Object.fromEntries(given.map(([name, value]) => [name, value === null ? null : param(name)]));
      return db
        .update(table)
        .set(columns as SQLiteUpdateSetSource<Table>)
        .where(where)
        .prepare();
    };
    const statement = prepared.get(shape) ?? build();
    prepared.set(shape, statement);
    statement.run({ ...fields, ...key });
  };
}
