import { hash } from 'node:crypto';
import { type Job, isFinished, isRunning, isTriggered } from '@/lib/domain/job';
import { endOf, heldSince } from '@/lib/domain/run-interval';
import { HOUR } from '@/lib/domain/time';
import type { Sighting } from '../store';
import { withUnknownEnd } from '../unknown-end';
import type { RunRow } from './tables';

/** The longest that a run of each class lasted from its creation. Stored rows depend on these. */
export const LIFETIMES = [3 * HOUR, 48 * HOUR, Infinity] as const;
/** The class of the runs that have not ended. */
export const OPEN = LIFETIMES.length;

/** Postgres refuses a longer index entry, and one such job would stop all others from being stored. */
const LONGEST_COLUMN = 500;

/** The text as both databases can store and index it. */
export const columnText = (text: string): string =>
  text.slice(0, LONGEST_COLUMN).toWellFormed().replaceAll('\0', '\uFFFD');

export const runKey = (uid: string): string => hash('sha256', uid).slice(0, 32);

export const lifetimeOf = (createdAt: number, endedAt: number | null): number =>
  endedAt === null ? OPEN : LIFETIMES.findIndex((longest) => endedAt - createdAt <= longest);

/** What a job has where its details say nothing. A field that a later release adds needs a value here. */
const DEFAULTS = {
  namespace: 'default',
  type: '',
  description: null,
  url: null,
  refs: [],
  rehearsal: false,
  report: false,
  context: null,
  createdByTide: false,
  timeoutMs: null,
  podRunningTimeoutMs: null,
} as const;

function progressOf(job: Job): number {
  const unfinished = isRunning(job) ? 2 : Number(isTriggered(job));
  const stage = isFinished(job) ? 3 + Number(job.completedAt !== null) : unfinished;
  // Of two copies that are otherwise as far on, the hidden one wins.
  return 2 * stage + Number(job.hidden);
}

export function toRow({ job, seenAt, last }: Sighting): RunRow {
  const details: Record<string, unknown> = {};
  for (const [field, usual] of Object.entries(DEFAULTS)) {
    const value = job[field as keyof Job];
    if (value !== usual) details[field] = value;
  }
  const column = <
    Field extends 'uid' | 'id' | 'name' | 'queue' | 'cluster' | 'buildId' | 'agent' | 'state' | 'tenant',
  >(
    field: Field,
  ): Job[Field] => {
    const text = job[field];
    const stored = text === null ? null : columnText(text);
    if (stored !== text) details[field] = text;
    return stored as Job[Field];
  };
  const lastSeen = Math.round(Math.max(seenAt, heldSince(job)));
  const endedAt = isFinished(job) ? endOf(job) : last ? lastSeen : null;
  const [refs] = job.refs;
  return {
    key: runKey(job.uid),
    uid: column('uid'),
    id: column('id'),
    job: column('name'),
    queue: column('queue'),
    cluster: column('cluster'),
    repo: refs ? columnText(`${refs.org}/${refs.repo}`) : null,
    build_id: column('buildId'),
    agent: column('agent'),
    state: column('state'),
    max_concurrency: job.maxConcurrency,
    hidden: Number(job.hidden),
    tenant: column('tenant'),
    created_at: job.createdAt,
    started_at: job.startedAt,
    completed_at: job.completedAt,
    ended_at: endedAt,
    lifetime: lifetimeOf(job.createdAt, endedAt),
    progress: progressOf(job),
    // A finished run is the same whenever it is seen, so seeing it again writes nothing.
    seen_at: endedAt ?? lastSeen,
    details: JSON.stringify(details),
  };
}

export function toJob(row: RunRow): Job {
  const job: Job = {
    id: row.id,
    uid: row.uid,
    name: row.job,
    agent: row.agent,
    cluster: row.cluster,
    queue: row.queue,
    maxConcurrency: row.max_concurrency,
    state: row.state,
    createdAt: row.created_at,
    startedAt: row.started_at,
    completedAt: row.completed_at,
    buildId: row.build_id,
    hidden: row.hidden === 1,
    tenant: row.tenant,
    ...DEFAULTS,
    ...(JSON.parse(row.details) as Partial<Job>),
  };
  return row.ended_at === null ? job : withUnknownEnd(job, row.ended_at);
}
