import { isDeepStrictEqual } from 'node:util';
import { type Limits, mapLimits } from '@/lib/domain/limits';

/** Each set of limits that Berth has seen in force, oldest first. */
export class LimitLog {
  private readonly entries: { readonly from: number; readonly limits: Limits }[] = [];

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
}
