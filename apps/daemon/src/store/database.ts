import { describeError, UserError } from '@ralphd/contracts';
import Sqlite from 'better-sqlite3';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { readMigrationFiles } from 'drizzle-orm/migrator';

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

/** Null if another daemon holds it. The kernel frees the lock when its holder dies, so it is never stale. */
export function takeLock(file: string): { release(): void } | null {
  const lock = new Sqlite(file, { timeout: 0 });
  try {
    lock.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return { release: () => lock.close() };
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}

/** Refuses a newer version's database untouched, and backs up an older one before it migrates. */
export function openDatabase(file: string, migrationsFolder: string): Database {
  const client = new Sqlite(file);
  const applied = countMigrations(client, file);
  const known = readMigrationFiles({ migrationsFolder }).length;
  if (applied > known) {
    client.close();
    throw new UserError(
      `A newer version of ralphd wrote ${file}.`,
      'Upgrade ralphd, or set RALPHD_HOME to another folder.',
    );
  }
  const backup = applied > 0 && applied < known ? `${file}.version-${applied}.${Date.now()}.backup` : null;
  if (backup) client.prepare('VACUUM INTO ?').run(backup);

  client.pragma('journal_mode = WAL');
  client.pragma('synchronous = FULL');
  const db = drizzle({ client, casing: 'snake_case' });
  // A migration that rebuilds a table drops it first, which would cascade.
  client.pragma('foreign_keys = OFF');
  try {
    if (applied < known) migrate(db, { migrationsFolder });
  } catch (error) {
    client.close();
    if (!backup) throw error;
    throw new UserError(
      `${file} could not be migrated, and is as it was: ${describeError(error)}`,
      `Go back to the earlier version of ralphd. There is also a copy in ${backup}.`,
    );
  }
  client.pragma('foreign_keys = ON');
  return db;
}

function countMigrations(client: Sqlite.Database, file: string): number {
  try {
    const hasTable = client.prepare("SELECT 1 FROM sqlite_master WHERE name = '__drizzle_migrations'").get();
    return hasTable ? (client.prepare('SELECT count(*) FROM __drizzle_migrations').pluck().get() as number) : 0;
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    throw new UserError(
      `${file} can't be read: ${error.message}.`,
      "Move it away to start afresh. Each loop's work is safe on its branch.",
    );
  }
}
