import type { Admission } from '@/lib/admission/admit';
import { type Job, isRunning, isTriggered } from '@/lib/domain/job';
import { type LineRef, lineKey } from '@/lib/domain/line';
import { MINUTE } from '@/lib/domain/time';
import type { ForecastInput, GroupForecast } from '@/lib/forecast/forecast';
import { type Group, groupOfJob, groupOfLine } from '@/lib/forecast/groups';
import {
  type Basis,
  basisOf,
  hasSameCapacities,
  hasSameJobs,
  hasSameReason,
  isCurrent,
} from './forecast-basis';
import { type ForecastRunner, type PlannedForecast, localRunner } from './forecast-runner';

/** A forecast stands in for its replacement up to this age. */
const USABLE_FOR = 2 * MINUTE;

/** A line, or one job. */
export type ForecastSubject = LineRef | Job;

/** How long an answer waits for forecasts. */
export interface ForecastWait {
  readonly maxMs: number;
  /** The same, where a usable older forecast is at hand. */
  readonly replacementMs: number;
  /** Aborts when nobody waits for the answer. A forecast that no other answer has asked for is then dropped. */
  readonly signal?: AbortSignal;
}

export const USUAL_WAIT: ForecastWait = { maxMs: 500, replacementMs: 25 };
export const UNTIL_DONE: ForecastWait = { maxMs: Infinity, replacementMs: Infinity };

interface Kept {
  readonly forecast: GroupForecast;
  readonly fingerprint: string | null;
  /** What it was made from, or has since been found to hold for. */
  basis: Basis;
}

interface Work {
  group: Group;
  planned: PlannedForecast;
  basis: Basis;
  /** False if only time has passed since the kept forecast. */
  urgent: boolean;
  /** True once an answer has gone out without it. */
  late: boolean;
  /** One for each answer that has asked for it. */
  readonly signals: Set<AbortSignal | undefined>;
  readonly done: Promise<void>;
  readonly finish: () => void;
}

const isJob = (subject: ForecastSubject): subject is Job => 'id' in subject;

/** A job in a queue shares that queue's forecast, which spares the search for its group. */
const keyOf = (subject: ForecastSubject): string => {
  if (!isJob(subject)) return lineKey(subject);
  const inQueue =
    subject.queue !== null && (isTriggered(subject) || isRunning(subject)) && subject.agent === 'kubernetes';
  return inQueue ? `queue:${subject.queue}` : `run:${subject.id}`;
};

const appliesTo = (basis: Basis, subject: ForecastSubject, admission: Admission): boolean =>
  isJob(subject) ? hasSameReason(basis, subject, admission) : hasSameCapacities(basis, admission);

/** Makes forecasts for the lines that someone asks about, in the background, and keeps each until it is replaced. */
export class ForecastCache {
  /** Rises with each new forecast. */
  version = 0;
  /** By group. */
  private readonly kept = new Map<string, Kept>();
  /** The group in which each subject was last found. */
  private readonly groupKeys = new Map<string, string>();
  /** By group, first come first served, so that a busy queue cannot starve a quiet one. */
  private readonly queued = new Map<string, Work>();
  private readonly running = new Map<string, Work>();
  private sweptAt = -Infinity;

  /** `onLateForecast` hears of each forecast that came after an answer had gone out without it. */
  constructor(
    private readonly onLateForecast: (group: Group) => void,
    private readonly onFault: (error: unknown) => void,
    private readonly runner: ForecastRunner = localRunner(),
  ) {}

  /** Brings the subjects' forecasts up to date, and waits for that as long as `wait` allows. */
  async refresh(
    input: ForecastInput,
    subjects: readonly ForecastSubject[],
    wait: ForecastWait,
  ): Promise<void> {
    this.sweep(input.now);
    const checked = new Map<Basis, boolean>();
    const holds = (basis: Basis | undefined): boolean => {
      if (basis && !checked.has(basis)) checked.set(basis, isCurrent(basis, input));
      return basis !== undefined && checked.get(basis) === true;
    };
    const outdated = subjects.filter((one) => !holds(this.keptFor(one)?.basis) || !this.get(input, one));
    const pending = new Set<Work>();
    const planned = new Set<Group>();
    for (const subject of outdated) {
      const group = this.findGroup(input, subject);
      if (planned.has(group)) continue;
      const begun = this.queued.get(group.key) ?? this.running.get(group.key);
      const willDo = begun && holds(begun.basis) && appliesTo(begun.basis, subject, input.admission);
      if (!willDo) planned.add(group);
      const work = willDo ? begun : this.enqueue(input, group);
      if (work) pending.add(work);
    }
    if (pending.size === 0) return;
    for (const { signals } of pending) signals.add(wait.signal);
    this.startWork();

    const all = Promise.all([...pending].map(({ done }) => done));
    const usable = outdated.every((subject) => this.get(input, subject));
    const waitMs = usable ? Math.min(wait.maxMs, wait.replacementMs) : wait.maxMs;
    if (waitMs === Infinity) return void (await all);
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([all, new Promise((resolve) => (timer = setTimeout(resolve, waitMs)))]);
    clearTimeout(timer);
    for (const work of pending) work.late = true;
  }

  /** The latest forecast that covers the subject, unless it is old or the job's reason has changed since. */
  get({ admission, now }: ForecastInput, subject: ForecastSubject): GroupForecast | undefined {
    const kept = this.keptFor(subject);
    if (!kept || now - kept.basis.now > USABLE_FOR) return undefined;
    if (isJob(subject) && isRunning(subject) && !kept.forecast.finishes.has(subject.id)) return undefined;
    return appliesTo(kept.basis, subject, admission) ? kept.forecast : undefined;
  }

  /** Has each forecast looked at again at its next use, as the finished runs have changed. */
  outdate(): void {
    for (const one of [...this.kept.values(), ...this.queued.values(), ...this.running.values()])
      one.basis = { ...one.basis, limits: {} };
  }

  /** Drops the work that has not begun. */
  stop(): void {
    for (const { finish } of this.queued.values()) finish();
    this.queued.clear();
  }

  private keptFor(subject: ForecastSubject): Kept | undefined {
    return this.kept.get(this.groupKeys.get(keyOf(subject)) ?? '');
  }

  private findGroup({ admission }: ForecastInput, subject: ForecastSubject): Group {
    const group = isJob(subject) ? groupOfJob(admission, subject) : groupOfLine(admission, subject);
    this.groupKeys.set(keyOf(subject), group.key);
    return group;
  }

  /** Gives the work that will bring the group's forecast up to date, or null if it needs none. */
  private enqueue(input: ForecastInput, group: Group): Work | null {
    const [planned, basis] = [this.runner.plan(input, group), basisOf(input, group)];
    const { fingerprint } = planned;
    const [kept, running] = [this.kept.get(group.key), this.running.get(group.key)];
    if (fingerprint !== null && kept?.fingerprint === fingerprint) {
      kept.basis = basis;
      return null;
    }
    if (fingerprint !== null && running?.planned.fingerprint === fingerprint) return running;
    const latest = { group, planned, basis, urgent: !kept || !hasSameJobs(kept.basis, input.admission) };
    const queued = this.queued.get(group.key);
    if (queued) return Object.assign(queued, latest);
    let finish = (): void => {};
    const done = new Promise<void>((resolve) => (finish = resolve));
    const work = { ...latest, late: false, signals: new Set<AbortSignal | undefined>(), done, finish };
    this.queued.set(group.key, work);
    return work;
  }

  private startWork(): void {
    while (this.running.size < this.runner.atOnce) {
      const work = this.nextWork();
      if (!work) return;
      this.queued.delete(work.group.key);
      this.running.set(work.group.key, work);
      void this.run(work);
    }
  }

  /** Urgent work goes first, unless the oldest is about to lose the forecast that stands in for it. */
  private nextWork(): Work | undefined {
    let oldest: Work | undefined;
    for (const [key, work] of this.queued) {
      if (this.running.has(key)) continue;
      const keptAt = this.kept.get(key)?.basis.now ?? -Infinity;
      if (work.urgent || work.basis.now - keptAt > USABLE_FOR / 2) return work;
      oldest ??= work;
    }
    return oldest;
  }

  private async run(work: Work): Promise<void> {
    const { group, planned, signals } = work;
    const isWanted = (): boolean => signals.has(undefined) || [...signals].some((signal) => !signal?.aborted);
    const forecast = await planned.run(isWanted).catch(this.onFault);
    this.running.delete(group.key);
    if (forecast) {
      this.kept.set(group.key, { forecast, fingerprint: planned.fingerprint, basis: work.basis });
      this.version++;
      if (work.late) this.onLateForecast(group);
    }
    work.finish();
    this.startWork();
  }

  /** Forgets the forecasts that nobody has asked about for so long that they are of no use. */
  private sweep(now: number): void {
    if (now - this.sweptAt < USABLE_FOR) return;
    this.sweptAt = now;
    for (const [key, { basis }] of this.kept) if (now - basis.now > USABLE_FOR) this.kept.delete(key);
    for (const [subject, key] of this.groupKeys) {
      if (!this.kept.has(key) && !this.queued.has(key) && !this.running.has(key))
        this.groupKeys.delete(subject);
    }
  }
}
