import type { ProwConfig } from '@/lib/domain/prow-config';
import { SECOND } from '@/lib/domain/time';
import type { LimitEntry } from '@/lib/history/limit-entries';
import type { Checkout } from './checkout';
import type { ConfigCommit, ConfigCommits } from './config-commits';
import { ConfigVersions } from './config-versions';

type Difference = Pick<LimitEntry, 'queue' | 'from' | 'to' | 'file'>;

export interface LimitChanges {
  /** Oldest first, with no author or message yet. */
  readonly entries: readonly LimitEntry[];
  /** The commits that may have changed a limit, and whose config did not load. */
  readonly unloadable: number;
}

function differences(before: ProwConfig | null, after: ProwConfig, mainName: string): Difference[] {
  const queues = [...new Set([...after.queues.keys(), ...(before?.queues.keys() ?? [])])].map((queue) => {
    const [was, is] = [before?.queues.get(queue), after.queues.get(queue)];
    const file = (is ?? was)?.definedAt?.file ?? null;
    return { queue, from: was?.capacity ?? null, to: is?.capacity ?? null, file };
  });
  const global = {
    queue: null,
    from: before?.maxConcurrency ?? null,
    to: after.maxConcurrency,
    file: mainName,
  };
  return [global, ...queues].filter(({ from, to }) => from !== to);
}

/** A commit that is dated in the future would drag all later ones there, so it takes the time of the next. */
function withoutFutureDates(commits: readonly ConfigCommit[], now: number): ConfigCommit[] {
  let next: number | undefined;
  return commits
    .toReversed()
    .map((commit) => {
      if (commit.at > now) return { ...commit, at: next ?? commit.at };
      next = commit.at;
      return commit;
    })
    .reverse();
}

/** The record is ordered by time, so a commit from the same second or from a slow clock is moved just after the last. */
function timeAfter(
  entries: readonly LimitEntry[],
  { at }: ConfigCommit,
  changed: readonly Difference[],
): number {
  const last = entries.at(-1)?.at ?? -Infinity;
  const earlier = changed.map(
    ({ queue }) => entries.findLast((entry) => entry.queue === queue)?.at ?? -Infinity,
  );
  return Math.max(at, last - at < SECOND ? last + 1 : at, ...earlier.map((time) => time + 1));
}

/** Plays the commits forward through the config loader. One that does not load changes nothing until one does. */
export async function limitChanges(
  { git, layout }: Checkout,
  { commits, cutBy }: ConfigCommits,
  signal?: AbortSignal,
): Promise<LimitChanges> {
  const blobs = git.blobs(commits.flatMap(({ files }) => [...files.values()].filter((id) => id !== null)));
  const versions = new ConfigVersions(layout.main.name, layout.suffix);
  const entries: LimitEntry[] = [];
  let inForce: ProwConfig | null = null;
  let [settledEdits, unloadable] = [0, 0];
  try {
    for (const commit of withoutFutureDates(commits, Date.now())) {
      signal?.throwIfAborted();
      if (commit.whole) versions.clear();
      for (const [name, id] of commit.files)
        versions.set(name, id === null ? null : ((await blobs.next()).value as Buffer));
      if (versions.limitEdits === settledEdits) continue;
      const config = versions.limits();
      const changed: Difference[] = config ? differences(inForce, config, layout.main.name) : [];
      if (!config || (changed.length > 0 && !(await versions.allLoad(signal)))) {
        unloadable++;
        continue;
      }
      const at = timeAfter(entries, commit, changed);
      for (const difference of changed) {
        // That there was no global limit to begin with is nobody's doing.
        const isFirst = !inForce && (cutBy !== null || (difference.queue === null && difference.to === 0));
        const source = isFirst
          ? ({ origin: 'first', commit: null } as const)
          : ({ origin: 'git', commit: commit.id } as const);
        entries.push({ ...difference, at, ...source, author: null, message: null });
      }
      [inForce, settledEdits] = [config, versions.limitEdits];
    }
  } finally {
    await blobs.return();
  }
  return { entries, unloadable };
}
