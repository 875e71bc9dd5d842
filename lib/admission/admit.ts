import { lazy } from '@/lib/domain/collections';
import { type Job, isPlankJob } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { type LineRef, jobLine, queueLine } from '@/lib/domain/line';
import type { Reason } from '@/lib/domain/reasons';
import { type GateReason, type Load, globalGate, jobGate, queueGate } from './gates';
import { type LineStatus, jobLimitOf, lineStatus } from './line-status';
import { type Lines, type Members, NO_MEMBERS, countLines, countTiedWith, loadOn } from './lines';
import { type Evidence, type Grace, endedRecently, stallCheck } from './stall';

/** A gate that fails, with the numbers that make it fail. */
export interface Blocker extends Load {
  readonly reason: GateReason;
  /** Null for an undefined queue. */
  readonly limit: number | null;
}

/** What Plank's rule says about one waiting job. */
export interface Verdict {
  readonly job: Job;
  readonly reason: Reason;
  /** 1 plus the strictly older waiting jobs of its queue; null where no queue applies. */
  readonly position: number | null;
  readonly tied: boolean;
  /** Every gate that fails, in the order of `REASONS`. */
  readonly blockers: readonly Blocker[];
  /** It passes every gate, but so do more jobs of the same second than there are slots for. */
  readonly contested: boolean;
  /** For a `ready` job, why it is not `stalled`. */
  readonly grace: Grace | null;
}

/** Plank's rule at one moment. It judges a job only when asked, in log n time. */
export class Admission {
  private readonly graceOf: ReturnType<typeof stallCheck>;

  constructor(
    readonly lines: Lines,
    readonly limits: Limits,
    now: number,
    evidence: Evidence,
  ) {
    this.graceOf = stallCheck(lines, limits, now, evidence);
  }

  line(ref: LineRef): LineStatus {
    return lineStatus(ref, this.lines, this.limits);
  }

  /** Each defined queue, and each undefined one that an active job names, by name. */
  readonly queues = lazy((): LineStatus[] =>
    [...new Set([...this.limits.queues.keys(), ...this.lines.queue.keys()])]
      .sort()
      .map((name) => this.line(queueLine(name))),
  );

  /** Each job that has an active run with a `max_concurrency`, by name. */
  readonly limitedJobs = lazy((): LineStatus[] =>
    limitedNamesIn(this.lines.job).map((name) => this.line(jobLine(name))),
  );

  /** Those of them that have a run waiting in a line. */
  limitedJobsIn(ref: LineRef): LineStatus[] {
    const names = new Set(this.line(ref).waiting.map(({ name }) => name));
    const runs = [...names].map((name) => [name, this.lines.job.get(name) ?? NO_MEMBERS] as const);
    return limitedNamesIn(runs).map((name) => this.line(jobLine(name)));
  }

  /** The verdicts of the waiting jobs that no queue holds back. Only these can be free to start. */
  readonly frontVerdicts = lazy((): Verdict[] => {
    const front = this.lines.unqueued.map((job) => this.verdictOf(job));
    for (const [name, members] of this.lines.queue) {
      const capacity = this.limits.queues.get(name)?.value ?? null;
      for (const job of members.waiting) {
        if (queueGate(capacity, loadOn(job, members))) break;
        front.push(this.verdictOf(job));
      }
    }
    return front;
  });

  /** Whether the line and the global limit would let a new job straight through. */
  admitsNewJob({ capacity, running, waiting }: LineStatus): boolean {
    return !queueGate(capacity, { running: running.length, older: waiting.length }) && !this.globalBlocker();
  }

  /** The job must be `triggered` or `scheduling`. */
  verdictOf(job: Job): Verdict {
    const { lines, limits } = this;
    if (!isPlankJob(job, lines.namespace)) return outsideGates(job, 'other-agent');
    if (job.state === 'scheduling') return outsideGates(job, 'scheduling');

    // 1. Count the jobs that stand before it in its queue and among its own runs.
    const queue = job.queue === null ? null : (lines.queue.get(job.queue) ?? NO_MEMBERS);
    const limit = job.queue === null ? undefined : limits.queues.get(job.queue);
    const capacity = limit?.value ?? null;
    const queueLoad = loadOn(job, queue ?? NO_MEMBERS);
    const runs = (job.maxConcurrency > 0 && lines.job.get(job.name)) || NO_MEMBERS;
    const jobLoad = loadOn(job, runs);
    const rivals = queue ? countTiedWith(job, queue, queueLoad.older) : 0;

    // 2. Ask each gate. A closed queue outranks the job's own limit, which outranks a full queue.
    const blockers: Blocker[] = [];
    const jobReason = jobGate(job.maxConcurrency, jobLoad);
    if (jobReason) blockers.push(blocker(jobReason, job.maxConcurrency, jobLoad));
    const queueReason = queue && queueGate(capacity, queueLoad);
    if (queueReason) {
      const closed = queueReason === 'queue-undefined' || queueReason === 'queue-paused';
      blockers[closed ? 'unshift' : 'push'](blocker(queueReason, capacity, queueLoad));
    }
    const global = this.globalBlocker();
    if (global) blockers.push(global);

    const position = queue && queueLoad.older + 1;
    const tied = rivals > 0;
    const blockedFor = job.completedAt === null ? blockers[0]?.reason : 'abandoned';
    if (blockedFor)
      return { job, reason: blockedFor, position, tied, blockers, contested: false, grace: null };

    // 3. Nothing blocks it, so it is ready, unless it has been so for too long.
    const contested =
      (queue !== null && queueGate(capacity, behind(queueLoad, rivals)) !== null) ||
      jobGate(job.maxConcurrency, behind(jobLoad, countTiedWith(job, runs, jobLoad.older))) !== null;
    const grace = limit?.doubt === 'unknown' ? null : this.graceOf(job);
    const reason = grace ? 'ready' : this.isLimitInDoubt(job) ? 'limit-unknown' : 'stalled';
    return { job, reason, position, tied, blockers, contested, grace };
  }

  private globalBlocker(): Blocker | null {
    const limit = this.limits.global.value;
    const running = this.lines.all.running.length;
    const reason = globalGate(limit, running);
    return reason && blocker(reason, limit, { running, older: 0 });
  }

  /** While nothing runs, no global limit could block a job, whatever it was. */
  private isLimitInDoubt({ queue }: Job): boolean {
    const { queues, global } = this.limits;
    return Boolean(
      (queue !== null && queues.get(queue)?.doubt) || (global.doubt && this.lines.all.running.length > 0),
    );
  }
}

/** Admission from scratch, with the verdict of every waiting job, oldest first. */
export function admit(
  jobs: readonly Job[],
  limits: Limits,
  now: number,
  evidence: Partial<Evidence> = {},
): { admission: Admission; verdicts: Verdict[] } {
  const ended = [...jobs.filter((job) => endedRecently(job, now)), ...(evidence.ended ?? [])];
  const lines = countLines(jobs, limits.namespace);
  const admission = new Admission(lines, limits, now, { complete: true, ...evidence, ended });
  return { admission, verdicts: lines.all.waiting.map((job) => admission.verdictOf(job)) };
}

/** Whether Plank would start the job now. */
export const mayStart = ({ reason }: Verdict): boolean => reason === 'ready' || reason === 'stalled';

function limitedNamesIn(runsByName: Iterable<readonly [string, Members]>): string[] {
  const names: string[] = [];
  for (const [name, runs] of runsByName) if (jobLimitOf(runs) !== null) names.push(name);
  return names.sort();
}

const behind = ({ running, older }: Load, more: number): Load => ({ running, older: older + more });

function blocker(reason: GateReason, limit: number | null, { running, older }: Load): Blocker {
  return { reason, limit, running, older };
}

function outsideGates(job: Job, reason: Reason): Verdict {
  return { job, reason, position: null, tied: false, blockers: [], contested: false, grace: null };
}
