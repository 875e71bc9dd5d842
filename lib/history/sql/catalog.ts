import { chunksOf } from '@/lib/domain/collections';
import { InputError } from '@/lib/domain/input-error';
import { namesInComment } from '@/lib/domain/mentions';
import type { Subject } from '@/lib/domain/visibility';
import { type LimitEntry, type LimitObservation, entriesFrom } from '../limit-entries';
import type { Owner } from '../owner';
import type { Span } from '../spans';
import { addToMeta, readMeta, writeMeta } from './meta';
import { columnText, runKey, toJob } from './run-rows';
import type { Queries, Tables } from './tables';

// The small tables: whose store it is, the times that it covers, and the changes of limits.

const maybeText = (text: string | null): string | null => text && columnText(text);

export async function checkOwner(queries: Queries, owner: Owner): Promise<void> {
  const namespace = await readMeta(queries, 'namespace');
  const hosts = (await readMeta(queries, 'hosts')) ?? [];
  const refuse = (difference: string): never => {
    throw new InputError(`it belongs to another Prow: ${difference}. Give each Prow a --history of its own.`);
  };
  if (namespace !== null && namespace !== owner.namespace)
    refuse(`its jobs are in the namespace "${namespace}", and these are in "${owner.namespace}"`);
  if (hosts.length === 0 || owner.hosts.length === 0 || owner.hosts.some((host) => hosts.includes(host)))
    return;
  const shared =
    owner.uids.length > 0 &&
    (await queries
      .selectFrom('berth_runs')
      .select('key')
      .where('key', 'in', owner.uids.map(runKey))
      .limit(1)
      .executeTakeFirst());
  if (!shared) refuse('its jobs link to another Deck than these do');
}

export async function claim(queries: Queries, owner: Owner): Promise<void> {
  await checkOwner(queries, owner);
  await writeMeta(queries, 'namespace', owner.namespace);
  await addToMeta(queries, 'hosts', owner.hosts);
}

export async function readSpans(queries: Queries): Promise<Span[]> {
  const rows = await queries
    .selectFrom('berth_spans')
    .selectAll()
    .orderBy('from_at')
    .orderBy('kind')
    .execute();
  return rows.map(({ kind, partial, from_at, to_at }) => ({
    kind,
    partial: partial === 1,
    from: from_at,
    to: to_at,
  }));
}

/** Joins the span with those of its kind that it touches. */
export async function writeSpan(queries: Queries, span: Span): Promise<void> {
  const [kind, partial, from, to] = [
    span.kind,
    Number(span.partial),
    Math.round(span.from),
    Math.round(span.to),
  ];
  if (to <= from) return;
  const touched = await queries
    .deleteFrom('berth_spans')
    .where('kind', '=', kind)
    .where('partial', '=', partial)
    .where('from_at', '<=', to)
    .where('to_at', '>=', from)
    .returning(['from_at', 'to_at'])
    .execute();
  const from_at = Math.min(from, ...touched.map((row) => row.from_at));
  const to_at = Math.max(to, ...touched.map((row) => row.to_at));
  await queries.insertInto('berth_spans').values({ kind, partial, from_at, to_at }).execute();
}

/** The limits' changes are kept for ever, and so is the span of their import. */
export async function trimSpans(queries: Queries, time: number): Promise<void> {
  const old = await queries
    .deleteFrom('berth_spans')
    .where('kind', '!=', 'git')
    .where('from_at', '<', time)
    .returningAll()
    .execute();
  for (const { kind, partial, to_at } of old)
    await writeSpan(queries, { kind, partial: partial === 1, from: time, to: to_at });
}

const commitKey = (commit: string | null, file: string | null): string => `${commit} ${maybeText(file)}`;

export async function readEntries(queries: Queries): Promise<LimitEntry[]> {
  const subjects = (await readMeta(queries, 'commitSubjects')) ?? {};
  const rows = await queries
    .selectFrom('berth_limit_changes')
    .selectAll()
    .orderBy('changed_at')
    .orderBy('position')
    .orderBy('name')
    .execute();
  return rows.map((row) => ({
    queue: row.kind === 'global' ? null : row.name,
    at: row.changed_at,
    observedAt: row.observed_at ?? undefined,
    from: row.from_value,
    to: row.to_value,
    origin: row.origin,
    commit: row.commit_id || null,
    author: row.author,
    message: row.message,
    file: row.file,
    mentions: subjects[commitKey(row.commit_id, row.file)],
  }));
}

type EntryKey = Pick<Tables['berth_limit_changes'], 'kind' | 'name' | 'changed_at' | 'origin' | 'commit_id'>;

const keyOf = ({ queue, at, origin, commit }: LimitEntry): EntryKey => ({
  kind: queue === null ? 'global' : 'queue',
  name: columnText(queue ?? ''),
  changed_at: Math.round(at),
  origin,
  commit_id: columnText(commit ?? ''),
});

export async function deleteEntry(queries: Queries, entry: LimitEntry): Promise<void> {
  await queries
    .deleteFrom('berth_limit_changes')
    .where((where) => where.and(keyOf(entry)))
    .execute();
}

/** `entries` are in the order in which they happened. */
export async function writeEntries(queries: Queries, entries: readonly LimitEntry[]): Promise<void> {
  const rows = entries.map((entry, position) => ({
    ...keyOf(entry),
    observed_at: entry.observedAt === undefined ? null : Math.round(entry.observedAt),
    from_value: entry.from,
    to_value: entry.to,
    author: maybeText(entry.author),
    message: maybeText(entry.message),
    file: maybeText(entry.file),
    position,
  }));
  for (const some of chunksOf(rows, 100)) {
    await queries
      .insertInto('berth_limit_changes')
      .values(some)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  await writeCommitSubjects(queries, entries);
}

async function writeCommitSubjects(queries: Queries, entries: readonly LimitEntry[]): Promise<void> {
  const known = entries.flatMap(({ commit, file, mentions }) =>
    mentions?.length ? [[commitKey(commit, file), mentions] as const] : [],
  );
  if (known.length === 0) return;
  const before = await readMeta(queries, 'commitSubjects');
  await writeMeta(queries, 'commitSubjects', { ...before, ...Object.fromEntries(known) });
}

export async function writeObservation(queries: Queries, observation: LimitObservation): Promise<void> {
  await writeEntries(queries, entriesFrom(observation, await readEntries(queries), await readSpans(queries)));
}

/** A commit's message may name a hidden job that only the store still knows. */
export async function mentionsIn(queries: Queries, message: string): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const name of new Set([...namesInComment(message), ...message.split(/[^\w.-]+/)])) {
    const row = await queries
      .selectFrom('berth_runs')
      .selectAll()
      .where('job', '=', columnText(name))
      .limit(1)
      .executeTakeFirst();
    if (!row) continue;
    const { hidden, tenant, refs } = toJob(row);
    subjects.push({ hidden, tenant, refs: refs.map(({ org, repo }) => ({ org, repo })) });
  }
  return subjects;
}
