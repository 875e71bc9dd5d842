import { groupBy } from '@/lib/domain/collections';
import type { Limit, Limits } from '@/lib/domain/limits';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';
import type { LimitEntry } from './limit-entries';

/** A change that Berth saw is taken for that of a commit with the same effect up to this much earlier. */
const LONGEST_ROLLOUT = DAY;

interface Step extends LimitEntry {
  /** The value is sure to have held until then, even where nobody was watching. */
  readonly heldUntil: number;
}

/** Gives a change that Berth saw the commit that made it, and drops the commit's own entry. */
function joinWithCommits(entries: readonly LimitEntry[]): LimitEntry[] {
  const joined: LimitEntry[] = [];
  for (const entry of entries) {
    const madeIt = (other: LimitEntry, index: number): boolean =>
      other.origin === 'git' &&
      other.to === entry.to &&
      // A commit whose value Berth has seen since is accounted for.
      !joined.slice(index).some(({ origin, to }) => origin !== 'git' && to === other.to) &&
      (other.commit === entry.commit ||
        index === joined.length - 1 ||
        (other.from === entry.from && entry.at - other.at < LONGEST_ROLLOUT));
    const index = entry.origin === 'seen' ? joined.findLastIndex(madeIt) : -1;
    const [commit] = index < 0 ? [] : joined.splice(index, 1);
    joined.push(commit ? { ...commit, at: entry.at, from: entry.from, origin: 'seen' } : entry);
  }
  return joined;
}

function stepsOf(entries: readonly LimitEntry[]): Step[] {
  const gitFirst = (entry: LimitEntry): number => Number(entry.origin !== 'git');
  const steps: Step[] = [];
  for (const entry of joinWithCommits(entries.toSorted((a, b) => a.at - b.at || gitFirst(a) - gitFirst(b)))) {
    const previous = steps.at(-1);
    if (previous?.to !== entry.to) {
      const origin = previous && entry.origin === 'first' ? 'found' : entry.origin;
      const from = previous && origin !== 'git' ? previous.to : entry.from;
      steps.push({ ...entry, origin, from, heldUntil: entry.observedAt ?? entry.at });
    } else if (previous.origin === 'git' && entry.origin !== 'git') {
      steps[steps.length - 1] = { ...previous, heldUntil: entry.observedAt ?? entry.at };
    } else if (entry.origin === 'git' && entry.from !== entry.to) {
      // A commit's clock can be ahead of Berth's, and a file's date can be older than its commit.
      const dated = previous.origin === 'seen' ? { at: previous.at, origin: previous.origin } : {};
      steps[steps.length - 1] = { ...entry, ...dated, heldUntil: entry.at };
    }
  }
  return steps;
}

/** Every limit's values over time. One change may have several entries, from git and from each time Berth saw it. */
export class LimitRecord {
  /** Grows with each new entry or span, and so tells records apart. */
  readonly size: number;
  private readonly steps = new Map<string | null, Step[]>();

  /** `known` are the times in which no change can have been missed. */
  constructor(
    entries: readonly LimitEntry[],
    private readonly known: readonly TimeWindow[],
  ) {
    this.size = entries.length + known.length;
    for (const group of groupBy(entries, ({ queue }) => JSON.stringify(queue)).values())
      this.steps.set((group[0] as LimitEntry).queue, stepsOf(group));
  }

  /** The changes of every limit up to `time`, newest first. */
  changes(time: number): LimitEntry[] {
    return [...this.steps.values()]
      .flat()
      .reverse()
      .filter(({ origin, at }) => origin !== 'first' && at <= time)
      .sort((a, b) => b.at - a.at || (a.queue ?? '').localeCompare(b.queue ?? '', 'en'));
  }

  /** The change that gave the queue the capacity that it had at `time`. */
  lastChange(queue: string, time: number): LimitEntry | null {
    const step = this.steps.get(queue)?.findLast(({ at }) => at <= time);
    return step && step.origin !== 'first' ? step : null;
  }

  /** The times at which a queue's capacity, or what is known of it, may have changed. */
  turningPoints(queue: string): number[] {
    return [
      ...(this.steps.get(queue) ?? []).flatMap(({ at, heldUntil }) => [at, heldUntil]),
      ...this.known.flatMap(({ from, to }) => [from, to]),
    ];
  }

  /** `fallback` gives the limits that the record has never heard of. */
  limitsAt(time: number, fallback: Limits): Limits {
    const queues = new Map<string, Limit>();
    for (const queue of new Set([...fallback.queues.keys(), ...this.steps.keys()])) {
      const limit = queue === null ? undefined : this.limitAt(queue, time, fallback.queues.get(queue));
      if (queue !== null && limit) queues.set(queue, limit);
    }
    return { ...fallback, global: this.limitAt(null, time, fallback.global) ?? fallback.global, queues };
  }

  /** Undefined where the queue was not defined. A value that is not on record is the nearest known one. */
  limitAt(queue: string | null, time: number, fallback: Limit | undefined): Limit | undefined {
    const steps = this.steps.get(queue);
    if (!steps) return fallback;
    const known = this.known.some(({ from, to }) => from <= time && time <= to);
    const step = steps.findLast(({ at }) => at <= time);
    const first = steps[0] as Step;
    const value = step ? step.to : first.origin === 'first' ? first.to : first.from;
    if (value === null) return undefined;
    const sure = step ? known || time <= step.heldUntil : known && first.origin !== 'first';
    return sure ? { value, changedAt: step?.at ?? null } : { value, changedAt: null, doubt: 'assumed' };
  }
}
