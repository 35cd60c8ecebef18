import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@ralphd/testkit';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { openDatabase } from './database.ts';

const first = "CREATE TABLE notes (text);--> statement-breakpoint\nINSERT INTO notes VALUES ('kept');";
const second = 'ALTER TABLE notes ADD author;';

/** The migrations folder of one version of ralphd. */
function version(...migrations) {
  const entries = migrations.map((_, idx) => ({ idx, when: idx + 1, tag: `step${idx}`, breakpoints: true }));
  return scratchFolder({
    'meta/_journal.json': JSON.stringify({ entries }),
    ...Object.fromEntries(migrations.map((sql, index) => [`step${index}.sql`, sql])),
  });
}

function writtenBy(migrations) {
  const folder = scratchFolder();
  const file = join(folder, 'ralphd.db');
  openDatabase(file, migrations).$client.close();
  const backups = () => readdirSync(folder).flatMap((name) => (name.endsWith('.backup') ? [join(folder, name)] : []));
  return { file, backups };
}

function notesIn(file) {
  const client = new Sqlite(file);
  const notes = client.prepare('SELECT * FROM notes').all();
  client.close();
  return notes;
}

test('the database is backed up before a migration, and only then', () => {
  const { file, backups } = writtenBy(version(first));
  openDatabase(file, version(first)).$client.close();
  expect(backups()).toEqual([]);

  openDatabase(file, version(first, second)).$client.close();

  expect(notesIn(file)).toEqual([{ text: 'kept', author: null }]);
  expect(backups().map(notesIn)).toEqual([[{ text: 'kept' }]]);
});

test('a migration that fails changes nothing, and names the backup', () => {
  const { file } = writtenBy(version(first));

  expect(() => openDatabase(file, version(first, second, 'NOT SQL'))).toThrow(
    expect.objectContaining({ name: 'UserError', fix: expect.stringContaining('.backup') }),
  );
  expect(notesIn(file)).toEqual([{ text: 'kept' }]);
});

test("a newer version's database is refused, untouched", () => {
  const { file, backups } = writtenBy(version(first, second));
  const before = readFileSync(file);

  expect(() => openDatabase(file, version(first))).toThrow('A newer version of ralphd');
  expect([readFileSync(file).equals(before), backups()]).toEqual([true, []]);
});

test('a file that is no database is named', () => {
  const file = join(scratchFolder(), 'ralphd.db');
  writeFileSync(file, 'something else'.repeat(100));

  expect(() => openDatabase(file, version(first))).toThrow(`${file} can't be read`);
});
