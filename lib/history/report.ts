import { type Spread, quantile } from '@/lib/domain/quantiles';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY, HOUR, SECOND } from '@/lib/domain/time';
import { type Audience, isVisible } from '@/lib/domain/visibility';
import { kindOf } from './run-kind';
import { splitAtEvery } from './spans';
import { type StartedRuns, UNKNOWN } from './started-runs';

export interface ReportQuestion {
  /** It leaves out its end. */
  readonly window: TimeWindow;
  readonly by: 'queue' | 'job' | 'repo' | 'cluster' | 'day';
  /** Counts only this queue's jobs. */
  readonly queue: string | null;
  /** A run that has not ended has held its slot until this time. */
  readonly now: number;
  /** Percentiles cannot be merged afterwards, so hidden jobs are pooled as they are counted. */
  readonly audience: Audience;
  readonly hiddenRepos: readonly string[];
}

export interface Figures {
  readonly jobs: number;
  readonly waitMs: Spread | null;
  readonly waitedMs: number;
  readonly heldMs: number;
  readonly abortedMs: number;
}

export interface ReportGroup extends Figures {
  /** Null for hidden jobs, and empty for jobs with no queue or no repository. */
  readonly key: string | null;
  /** In the period before. */
  readonly before: Figures;
  /** The time waited in each step of the trend. */
  readonly trend: readonly number[];
}

export interface Report {
  readonly total: Figures;
  readonly before: Figures;
  /** Those with a job in the period, in no order. */
  readonly groups: readonly ReportGroup[];
  readonly trend: readonly (TimeWindow & Figures)[];
  /** By the hour in which jobs were created, in UTC from Monday 00:00. */
  readonly hoursOfWeek: readonly Figures[];
}

const HOURS_IN_A_WEEK = 7 * 24;
/** The epoch began on a Thursday. */
const EPOCH_HOUR_OF_WEEK = 3 * 24;
const MOST_TREND_STEPS = 100;

export const periodBefore = ({ from, to }: TimeWindow): TimeWindow => ({ from: 2 * from - to, to: from });

class Tally {
  private jobs = 0;
  private waited = 0;
  private held = 0;
  private aborted = 0;
  /** In whole seconds. A month has millions, which take a tenth of the room here that they would in a Map. */
  private waits = new Uint32Array(4);
  private samples = 0;

  add(wait: number, held: number, aborted: boolean): void {
    this.jobs++;
    this.held += held;
    if (aborted) this.aborted += held;
    if (wait === UNKNOWN) return;
    if (this.samples === this.waits.length) {
      const larger = new Uint32Array(2 * this.samples);
      larger.set(this.waits);
      this.waits = larger;
    }
    this.waited += wait;
    this.waits[this.samples++] = Math.round(wait);
  }

  figures(): Figures {
    const sorted = this.waits.subarray(0, this.samples).sort();
    const at = (fraction: number): number => quantile(sorted, fraction) * SECOND;
    return {
      jobs: this.jobs,
      waitMs: this.samples > 0 ? { p50: at(0.5), p90: at(0.9), max: at(1) } : null,
      waitedMs: this.waited * SECOND,
      heldMs: this.held * SECOND,
      abortedMs: this.aborted * SECOND,
    };
  }
}

interface Group {
  readonly during: Tally;
  readonly before: Tally;
  readonly trend: number[];
}

/** Adds up a period and the one before it, a part at a time, so that neither has to be in memory whole. */
export class ReportBuilder {
  private readonly hiddenRepos: ReadonlySet<string>;
  private readonly stepMs: number;
  private readonly steps: TimeWindow[];
  private readonly during = new Tally();
  private readonly before = new Tally();
  private readonly trend: Tally[];
  private readonly hours = Array.from({ length: HOURS_IN_A_WEEK }, () => new Tally());
  private readonly groups = new Map<string | null, Group>();
  /** Null for a kind that is not counted. */
  private readonly groupsByKind = new Map<string, Group | null>();

  constructor(private readonly question: ReportQuestion) {
    const length = question.window.to - question.window.from;
    this.hiddenRepos = new Set(question.hiddenRepos);
    this.stepMs = length <= 2 * DAY ? HOUR : Math.ceil(length / DAY / MOST_TREND_STEPS) * DAY;
    this.steps = splitAtEvery(this.stepMs, question.window);
    this.trend = this.steps.map(() => new Tally());
  }

  add(runs: StartedRuns): void {
    const { window, by, now } = this.question;
    const earliest = periodBefore(window).from;
    const firstStep = Math.floor(window.from / this.stepMs);
    const groups = runs.kinds.map((key) => this.groupOfKind(key));
    const days = new Map<number, Group>();
    runs.kind.forEach((kind, at) => {
      const start = runs.from + (runs.start[at] as number) * SECOND;
      let group = groups[kind];
      if (!group || start < earliest || start >= window.to || start > now) return;
      if (by === 'day') {
        const day = Math.floor(start / DAY);
        group = days.get(day) ?? this.groupOf(new Date(start).toISOString().slice(0, 10));
        days.set(day, group);
      }
      const wait = runs.waitSeconds[at] as number;
      const recorded = runs.heldSeconds[at] as number;
      const untilNow = Math.max(0, now - start) / SECOND;
      const ended = recorded !== UNKNOWN && recorded <= untilNow;
      const held = ended ? recorded : untilNow;
      const aborted = ended && runs.aborted[at] === 1;
      if (start < window.from) {
        this.before.add(wait, held, aborted);
        if (by !== 'day') group.before.add(wait, held, aborted);
        return;
      }
      const step = Math.floor(start / this.stepMs) - firstStep;
      const hour = Math.floor((start - Math.max(0, wait) * SECOND) / HOUR) + EPOCH_HOUR_OF_WEEK;
      this.during.add(wait, held, aborted);
      group.during.add(wait, held, aborted);
      this.trend[step]?.add(wait, held, aborted);
      this.hours[hour % HOURS_IN_A_WEEK]?.add(wait, held, aborted);
      group.trend[step] = (group.trend[step] as number) + Math.max(0, wait) * SECOND;
    });
  }

  finish(): Report {
    const groups = Array.from(this.groups, ([key, { during, before, trend }]) => ({
      key,
      ...during.figures(),
      before: before.figures(),
      trend,
    }));
    return {
      total: this.during.figures(),
      before: this.before.figures(),
      groups: groups.filter(({ jobs }) => jobs > 0),
      trend: this.steps.map((step, at) => ({ ...step, ...(this.trend[at] as Tally).figures() })),
      hoursOfWeek: this.hours.map((tally) => tally.figures()),
    };
  }

  private groupOfKind(key: string): Group | null {
    const known = this.groupsByKind.get(key);
    if (known !== undefined) return known;
    const { by, queue, audience } = this.question;
    const kind = kindOf(key);
    const visible = isVisible(kind, audience, this.hiddenRepos);
    const names = { job: kind.name, repo: kind.repo ?? '', cluster: kind.cluster, day: '' };
    const name = by === 'queue' ? (kind.queue ?? '') : visible ? names[by] : null;
    const group = queue === null || queue === kind.queue ? this.groupOf(name) : null;
    this.groupsByKind.set(key, group);
    return group;
  }

  private groupOf(key: string | null): Group {
    let group = this.groups.get(key);
    if (!group) {
      group = { during: new Tally(), before: new Tally(), trend: this.steps.map(() => 0) };
      this.groups.set(key, group);
    }
    return group;
  }
}
