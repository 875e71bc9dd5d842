import { isDeepStrictEqual } from 'node:util';
import { type Limits, mapLimits } from '@/lib/domain/limits';
import { type LimitEntry, type LimitObservation, entriesFrom } from './limit-entries';
import { LimitRecord } from './limit-record';
import type { Catalog } from './store';
import { coversLimits } from './spans';

/** Each set of limits that this process has seen in force, oldest first. */
export class LimitLog {
  /** Those that Berth is sure of, to be stored. */
  readonly observations: LimitObservation[] = [];
  /** The commits that a checkout gave for them. The list is replaced as it grows. */
  commits: readonly LimitEntry[] = [];
  private readonly entries: { readonly from: number; readonly limits: Limits }[] = [];
  private joined: { catalog: Catalog | null; size: number; record: LimitRecord } | null = null;

  get startedAt(): number {
    return this.entries[0]?.from ?? Infinity;
  }

  record(limits: Limits, from: number): void {
    if (!isDeepStrictEqual(this.entries.at(-1)?.limits, limits)) this.entries.push({ from, limits });
  }

  /** Forgets all but the limits given, which are known from `from` on. */
  restart(limits: Limits, from: number): void {
    this.entries.splice(0, Infinity, { from, limits });
  }

  /** Before the first entry, a limit is known only as far back as the change that gave it its value. */
  at(time: number): Limits {
    const entry = this.entries.findLast(({ from }) => from <= time);
    if (entry) return entry.limits;
    return mapLimits((this.entries[0] as { limits: Limits }).limits, (limit) =>
      (limit.changedAt ?? Infinity) <= time
        ? limit
        : { value: limit.value, changedAt: null, doubt: 'assumed' },
    );
  }

  /** What a store has on record, with what it has not been given yet. */
  joinedWith(catalog: Catalog | null): LimitRecord {
    const size = this.observations.length + this.commits.length;
    if (this.joined?.catalog === catalog && this.joined.size === size) return this.joined.record;
    const { entries: stored = [], spans = [] } = catalog ?? {};
    const isStored = ({ queue, commit }: LimitEntry): boolean =>
      stored.some((entry) => entry.origin === 'git' && entry.queue === queue && entry.commit === commit);
    const entries = [...stored, ...this.commits.filter((entry) => !isStored(entry))];
    for (const observation of this.observations) entries.push(...entriesFrom(observation, entries, spans));
    const [first] = this.observations;
    const own = first ? [{ from: first.at, to: Infinity }] : [];
    const record = new LimitRecord(entries, [...spans.filter(coversLimits), ...own]);
    this.joined = { catalog, size, record };
    return record;
  }
}
