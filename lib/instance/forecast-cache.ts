import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Admission } from '@/lib/admission/admit';
import { type Job, isRunning, isTriggered } from '@/lib/domain/job';
import { type LineRef, lineKey } from '@/lib/domain/line';
import type { Reason } from '@/lib/domain/reasons';
import { MINUTE } from '@/lib/domain/time';
import { hashOfPodEnds } from '@/lib/forecast/fingerprint';
import {
  type ForecastInput,
  type ForecastTask,
  type GroupForecast,
  clockStep,
  forecastTask,
  isAtGlobalLimit,
} from '@/lib/forecast/forecast';
import { type Group, groupOfJob, groupOfLine } from '@/lib/forecast/groups';

/** The longest that forecasting keeps the event loop from other work. */
const SLICE_MS = 5;
/** A forecast stands in for its replacement up to this age. */
const USABLE_FOR = 2 * MINUTE;
/** With a usable forecast at hand, an answer waits only this long for a newer one. */
const REPLACEMENT_WAIT_MS = 25;

/** A line, or one job. */
export type ForecastSubject = LineRef | Job;

interface Kept {
  readonly forecast: GroupForecast;
  readonly fingerprint: string;
  /** What it was made from, or has since been found to hold for. */
  basis: Basis;
}

/** Enough to tell, without looking at any waiting job, that a group has not changed. */
interface Basis {
  readonly lines: Group['lines'];
  readonly reasons: ReadonlyMap<string, Reason>;
  readonly limits: object;
  readonly atGlobalLimit: boolean;
  readonly holders: Group['holders'];
  readonly podEnds: number;
  readonly now: number;
}

interface Work {
  task: ForecastTask;
  basis: Basis;
  readonly done: Promise<void>;
  readonly finish: () => void;
}

/** These reasons turn into one another each time a slot frees, and a forecast holds through that. */
const IN_LINE: ReadonlySet<Reason | undefined> = new Set(['queue-full', 'behind-older', 'job-limit']);

const isJob = (subject: ForecastSubject): subject is Job => 'id' in subject;

/** A job in a queue shares that queue's forecast, which spares the search for its group. */
const keyOf = (subject: ForecastSubject): string => {
  if (!isJob(subject)) return lineKey(subject);
  const inQueue =
    subject.queue !== null && (isTriggered(subject) || isRunning(subject)) && subject.agent === 'kubernetes';
  return inQueue ? `queue:${subject.queue}` : `run:${subject.id}`;
};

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
  private running: Work | null = null;
  private answeredWithoutForecast = false;
  private sweptAt = -Infinity;

  /** `onLateForecast` hears of forecasts that came after an answer had gone out without them. */
  constructor(
    private readonly onLateForecast: () => void,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** Brings the subjects' forecasts up to date, and waits for that for at most `maxWaitMs`. */
  async refresh(
    input: ForecastInput,
    subjects: readonly ForecastSubject[],
    maxWaitMs: number,
  ): Promise<void> {
    this.sweep(input.now);
    const outdated = subjects.filter((subject) => !this.isCurrent(input, subject));
    const groups = new Set(outdated.map((subject) => this.findGroup(input, subject)));
    const pending = [...groups].flatMap((group) => this.enqueue(input, group) ?? []);
    if (pending.length === 0) return;
    if (!this.running) this.work().catch(this.onFault);
    const all = Promise.all(pending.map(({ done }) => done));
    if (maxWaitMs === Infinity) return void (await all);

    const usable = outdated.every((subject) => this.get(input, subject));
    let timer: NodeJS.Timeout | undefined;
    const timeUp = new Promise((resolve) => {
      timer = setTimeout(resolve, usable ? Math.min(maxWaitMs, REPLACEMENT_WAIT_MS) : maxWaitMs, 'late');
    });
    if ((await Promise.race([all, timeUp])) === 'late') this.answeredWithoutForecast = true;
    clearTimeout(timer);
  }

  /** The latest forecast that covers the subject, unless it is old or the job's reason has changed since. */
  get({ admission, now }: ForecastInput, subject: ForecastSubject): GroupForecast | undefined {
    const kept = this.keptFor(subject);
    if (!kept || now - kept.basis.now > USABLE_FOR) return undefined;
    const applies = isJob(subject)
      ? stillAppliesTo(kept, subject, admission)
      : kept.basis.lines.every((line) => admission.line(line).capacity === line.capacity);
    return applies ? kept.forecast : undefined;
  }

  /** Has each forecast looked at again at its next use, as the finished runs have changed. */
  outdate(): void {
    for (const kept of this.kept.values()) kept.basis = { ...kept.basis, limits: {} };
  }

  /** Drops the work that has not begun. */
  stop(): void {
    for (const { finish } of this.queued.values()) finish();
    this.queued.clear();
  }

  private keptFor(subject: ForecastSubject): Kept | undefined {
    return this.kept.get(this.groupKeys.get(keyOf(subject)) ?? '');
  }

  /** A change makes a new object for each line that it touches, so comparing objects finds every change. */
  private isCurrent(input: ForecastInput, subject: ForecastSubject): boolean {
    const { admission, now } = input;
    const basis = this.keptFor(subject)?.basis;
    return (
      basis?.limits === admission.limits &&
      clockStep(basis.now) === clockStep(now) &&
      basis.podEnds === hashOfPodEnds(basis.holders, input) &&
      basis.atGlobalLimit === isAtGlobalLimit(admission) &&
      basis.lines.every((line) => admission.line(line).waiting === line.waiting) &&
      this.get(input, subject) !== undefined
    );
  }

  private findGroup({ admission }: ForecastInput, subject: ForecastSubject): Group {
    const group = isJob(subject) ? groupOfJob(admission, subject) : groupOfLine(admission, subject);
    this.groupKeys.set(keyOf(subject), group.key);
    return group;
  }

  /** Gives the work that will bring the group's forecast up to date, or null if it needs none. */
  private enqueue(input: ForecastInput, group: Group): Work | null {
    const { admission, now } = input;
    const task = forecastTask(input, group);
    const basis: Basis = {
      lines: group.lines,
      reasons: new Map(group.verdicts().map(({ job, reason }) => [job.id, reason])),
      limits: admission.limits,
      atGlobalLimit: isAtGlobalLimit(admission),
      holders: group.holders,
      podEnds: hashOfPodEnds(group.holders, input),
      now,
    };
    const kept = this.kept.get(group.key);
    if (kept?.fingerprint === task.fingerprint) {
      kept.basis = basis;
      return null;
    }
    if (this.running?.task.key === task.key && this.running.task.fingerprint === task.fingerprint)
      return this.running;
    let work = this.queued.get(group.key);
    if (work) return Object.assign(work, { task, basis });
    let finish = (): void => {};
    const done = new Promise<void>((resolve) => (finish = resolve));
    this.queued.set(group.key, (work = { task, basis, done, finish }));
    return work;
  }

  private async work(): Promise<void> {
    let sliceEnd = performance.now() + SLICE_MS;
    // A Map's iterator also visits the entries that are added on the way.
    for (const [key, work] of this.queued) {
      this.queued.delete(key);
      this.running = work;
      try {
        const steps = work.task.run();
        for (let done = false; !done;) {
          const step = steps.next();
          done = Boolean(step.done);
          if (step.done) this.keep(work, step.value);
          if (performance.now() < sliceEnd) continue;
          await yieldToEventLoop();
          sliceEnd = performance.now() + SLICE_MS;
        }
      } catch (error) {
        this.onFault(error);
      }
      work.finish();
    }
    this.running = null;
    this.answeredWithoutForecast = false;
  }

  private keep({ task, basis }: Work, forecast: GroupForecast): void {
    this.kept.set(task.key, { forecast, fingerprint: task.fingerprint, basis });
    this.version++;
    if (this.answeredWithoutForecast) this.onLateForecast();
  }

  /** Forgets the forecasts that nobody has asked about for so long that they are of no use. */
  private sweep(now: number): void {
    if (now - this.sweptAt < USABLE_FOR) return;
    this.sweptAt = now;
    for (const [key, { basis }] of this.kept) if (now - basis.now > USABLE_FOR) this.kept.delete(key);
    for (const [subject, key] of this.groupKeys) {
      if (!this.kept.has(key) && !this.queued.has(key) && this.running?.task.key !== key)
        this.groupKeys.delete(subject);
    }
  }
}

function stillAppliesTo({ basis, forecast }: Kept, job: Job, admission: Admission): boolean {
  const then = basis.reasons.get(job.id);
  if (isRunning(job)) return then === undefined && forecast.finishes.has(job.id);
  const { reason } = admission.verdictOf(job);
  return then === reason || (IN_LINE.has(then) && IN_LINE.has(reason));
}
