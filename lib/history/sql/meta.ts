import type { Subject } from '@/lib/domain/visibility';
import type { Queries } from './tables';

interface Meta {
  version: number;
  namespace: string;
  hosts: readonly string[];
  hiddenRepos: readonly string[];
  /** What the job tree said that a commit is about, by commit and file. Commits about nothing restricted are left out. */
  commitSubjects: Record<string, readonly Subject[]>;
}

export async function readMeta<Key extends keyof Meta>(
  queries: Queries,
  key: Key,
): Promise<Meta[Key] | null> {
  const row = await queries
    .selectFrom('berth_meta')
    .select('value')
    .where('key', '=', key)
    .executeTakeFirst();
  return row ? (JSON.parse(row.value) as Meta[Key]) : null;
}

export async function writeMeta<Key extends keyof Meta>(
  queries: Queries,
  key: Key,
  data: Meta[Key],
): Promise<void> {
  const value = JSON.stringify(data);
  await queries
    .insertInto('berth_meta')
    .values({ key, value })
    .onConflict((conflict) => conflict.column('key').doUpdateSet({ value }))
    .execute();
}

export async function addToMeta(
  queries: Queries,
  key: 'hosts' | 'hiddenRepos',
  more: readonly string[],
): Promise<void> {
  await writeMeta(queries, key, [...new Set([...((await readMeta(queries, key)) ?? []), ...more])]);
}
