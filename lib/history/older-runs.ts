import { END_UNKNOWN, type Job, byAge } from '@/lib/domain/job';
import { type LineRef, lineKey } from '@/lib/domain/line';
import { runTimeOf } from '@/lib/domain/run-interval';
import { DAY, HOUR } from '@/lib/domain/time';
import type { History } from './history';
import type { LatestRuns } from './store';

/** A line with fewer finished runs in memory is topped up with its newest stored ones. */
const ENOUGH_RUNS = { queue: 300, job: 20 };
const OLDEST_USED = 90 * DAY;
/** Sinker takes runs out of memory, so the stored ones are asked for again. */
const REFRESH_AFTER = 6 * HOUR;
/** So many passes in a row that are all slower or all quicker than any before show that the job has changed. */
const RUNS_TO_SHOW_CHANGE = 4;

export const enoughRunsOf = (line: LineRef): LatestRuns => ({ line, most: ENOUGH_RUNS[line.kind] });

export const forecastWindow = (now: number): { from: number; to: number } => ({
  from: now - OLDEST_USED,
  to: now,
});

/** The time from which a job's runs are like its latest ones. */
function unchangedSince(runs: readonly Job[]): number {
  const passes = runs.filter((job) => job.state === 'success' && runTimeOf(job) !== null).sort(byAge);
  const times = passes.map((job) => runTimeOf(job) as number);
  for (let at = passes.length - RUNS_TO_SHOW_CHANGE; at >= RUNS_TO_SHOW_CHANGE; at--) {
    const [before, after] = [times.slice(0, at), times.slice(at)];
    if (Math.min(...after) > Math.max(...before) || Math.max(...after) < Math.min(...before))
      return (passes[at] as Job).createdAt;
  }
  return -Infinity;
}

/** The recent runs, and as many of the newest stored ones as it takes to have enough. */
export function toppedUp(line: LineRef, recent: readonly Job[], stored: readonly Job[]): readonly Job[] {
  const lacking = ENOUGH_RUNS[line.kind] - recent.length;
  if (lacking <= 0 || stored.length === 0) return recent;
  const uids = new Set(recent.map(({ uid }) => uid));
  const older = stored.filter(({ uid, state }) => !uids.has(uid) && state !== END_UNKNOWN).slice(-lacking);
  const since = line.kind === 'job' ? unchangedSince([...older, ...recent]) : -Infinity;
  const kept = older.filter(({ createdAt }) => createdAt >= since);
  return kept.length > 0 ? [...kept, ...recent] : recent;
}

interface Kept {
  readonly askedAt: number;
  stored: readonly Job[];
  joined?: { readonly recent: readonly Job[]; readonly runs: readonly Job[] };
}

/** Lets forecasts draw on the store without ever waiting for it: a line's runs are fetched when first missed. */
export class OlderRuns {
  private readonly kept = new Map<string, Kept>();
  private wanted: LineRef[] = [];
  private loading: Promise<void> = Promise.resolve();

  constructor(
    private readonly history: () => History | null,
    private readonly onLoaded: (lines: readonly LineRef[]) => void,
  ) {}

  /** The array stays the same object until the runs change. */
  of(line: LineRef, recent: readonly Job[], now: number): readonly Job[] {
    if (recent.length >= ENOUGH_RUNS[line.kind]) return recent;
    let kept = this.kept.get(lineKey(line));
    if ((!kept || now - kept.askedAt > REFRESH_AFTER) && this.history()) {
      this.kept.set(lineKey(line), (kept = { ...kept, stored: kept?.stored ?? [], askedAt: now }));
      if (this.wanted.push(line) === 1) this.loading = this.loading.then(() => this.load(now));
    }
    if (!kept) return recent;
    if (kept.joined?.recent !== recent) kept.joined = { recent, runs: toppedUp(line, recent, kept.stored) };
    return kept.joined.runs;
  }

  /** Resolves once all that has been asked for is here. */
  loaded(): Promise<void> {
    return this.loading;
  }

  private async load(now: number): Promise<void> {
    const lines = this.wanted;
    this.wanted = [];
    for (const [key, { askedAt }] of this.kept) if (now - askedAt > 2 * REFRESH_AFTER) this.kept.delete(key);
    // A store that fails says so by itself, and these lines are asked for again once it is back.
    const found = await this.history()
      ?.latestStored(lines.map(enoughRunsOf), forecastWindow(now))
      .catch(() => null);
    const gained: LineRef[] = [];
    lines.forEach((line, at) => {
      const [kept, stored] = [this.kept.get(lineKey(line)), found?.[at]];
      if (!kept || !stored) return void this.kept.delete(lineKey(line));
      const recent = kept.joined?.recent ?? [];
      // Copies of the runs that are still in memory would only take room.
      const runs = toppedUp(line, recent, stored);
      if (runs !== recent) gained.push({ kind: line.kind, name: line.name });
      const inMemory = new Map(recent.map((job) => [job.uid, job]));
      Object.assign(kept, {
        stored: stored.map((job) => inMemory.get(job.uid) ?? job),
        joined: { recent, runs },
      });
    });
    if (gained.length > 0) this.onLoaded(gained);
  }
}
