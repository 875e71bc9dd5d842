import type { Limits } from '@/lib/domain/limits';
import { MINUTE } from '@/lib/domain/time';
import type { Subject } from '@/lib/domain/visibility';
import type { Span } from './spans';

/** One limit taking a value. */
export interface LimitEntry {
  /** Null for `plank.max_concurrency`. */
  readonly queue: string | null;
  readonly at: number;
  /** When Berth saw the value, if a file's date shows that it had held since an earlier `at`. */
  readonly observedAt?: number;
  /** The values before and after, each null where the queue is not defined. */
  readonly from: number | null;
  readonly to: number | null;
  /**
   * `seen`: Berth saw it change. `found`: it changed while Berth was away, by `at`. `git`: a commit changed it.
   * `first`: it had this value when the record began, which is no change.
   */
  readonly origin: 'seen' | 'found' | 'git' | 'first';
  readonly commit: string | null;
  readonly author: string | null;
  /** The commit's subject. */
  readonly message: string | null;
  /** The file that defines the queue, which says whose it is. */
  readonly file: string | null;
  /** For each job or repository that the commit is known to be about, what decides who may see it. */
  readonly mentions?: readonly Subject[];
}

/** All the limits as Berth saw them at one time. */
export interface LimitObservation {
  readonly at: number;
  readonly limits: Limits;
  /** True if Berth was watching just before, so that any difference is new. */
  readonly witnessed: boolean;
  /** The commit that the config says it came from. */
  readonly commit: string | null;
  /** The file that defines each queue, where that is known. */
  readonly files: ReadonlyMap<string, string>;
}

/** Replicas see one change up to this far apart, as each waits for its own mount or poll. */
const REPLICA_LAG = 15 * MINUTE;

/** What an observation adds to the entries on record. */
export function entriesFrom(
  { at, limits, witnessed, commit, files }: LimitObservation,
  recorded: readonly LimitEntry[],
  spans: readonly Span[],
): LimitEntry[] {
  const watched = spans.filter(({ kind, from }) => kind === 'watched' && from < at);
  const watchedUntil = Math.max(-Infinity, ...watched.map(({ to }) => to));
  // Git may be ahead of what is in force, so only what Berth itself saw is compared.
  const observed = recorded.filter(({ origin }) => origin !== 'git').sort((a, b) => a.at - b.at);
  const origin = !observed.some((entry) => entry.at <= at) ? 'first' : witnessed ? 'seen' : 'found';
  const before = new Map<string | null, LimitEntry>();
  const after = new Map<string | null, LimitEntry>();
  for (const entry of observed) {
    if (entry.at <= at) before.set(entry.queue, entry);
    else if (!after.has(entry.queue)) after.set(entry.queue, entry);
  }
  return [...new Set([null, ...limits.queues.keys(), ...before.keys()])].flatMap((queue): LimitEntry[] => {
    const limit = queue === null ? limits.global : limits.queues.get(queue);
    const [previous, next] = [before.get(queue), after.get(queue)];
    const [from, to] = [previous?.to ?? null, limit?.value ?? null];
    if (from === to || (next?.to === to && next.at - at < REPLICA_LAG)) return [];
    // The file has not changed since its date, so the value is at least that old.
    const earliest = Math.max(limit?.changedAt ?? at, watchedUntil, (previous?.at ?? -Infinity) + 1);
    return [
      {
        queue,
        at: origin === 'seen' ? at : Math.min(at, earliest),
        observedAt: at,
        from,
        to,
        origin,
        // After an absence, the config's commit is only the last of several.
        commit: origin === 'seen' ? commit : null,
        author: null,
        message: null,
        file: (queue === null ? null : files.get(queue)) ?? previous?.file ?? null,
      },
    ];
  });
}
