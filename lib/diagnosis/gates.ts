import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { GateReason, Load, ShownVerdict, VisibleProw } from '@/lib/visibility/visible-prow';

export type GateName = 'queue' | 'job' | 'global';

export const GATE_OF: Readonly<Record<GateReason, GateName>> = {
  'queue-undefined': 'queue',
  'queue-paused': 'queue',
  'queue-full': 'queue',
  'behind-older': 'queue',
  'job-limit': 'job',
  'global-limit': 'global',
};

/** One of Plank's gates with its numbers, whether or not it fails. */
export interface GateReading extends Load {
  readonly gate: GateName;
  readonly passed: boolean;
  /** Undefined where the gate does not apply to the job. */
  readonly line: ShownLine | undefined;
  /** Null where there is no limit. */
  readonly limit: number | null;
}

const NO_LOAD: Load = { running: 0, older: 0 };

/** All three gates, or none for a job that is not in Plank's hands. */
export function gatesOf(prow: VisibleProw, { job, reason, blockers }: ShownVerdict): GateReading[] {
  if (reason === 'other-agent' || reason === 'scheduling') return [];
  const reading = (gate: GateName, line: ShownLine | undefined, limit: number | null): GateReading => ({
    gate,
    passed: !blockers.some((blocker) => GATE_OF[blocker.reason] === gate),
    line,
    limit,
    ...(line ? prow.loadOn(job, line) : NO_LOAD),
  });
  const queue = prow.queueOf(job);
  const { limit, running } = prow.totals;
  return [
    reading('queue', queue, queue?.state === 'unlimited' ? null : (queue?.capacity ?? null)),
    reading('job', job.maxConcurrency > 0 ? prow.runsOf(job) : undefined, job.maxConcurrency || null),
    { ...reading('global', undefined, limit || null), running },
  ];
}

/** The line that decides when a job starts: its own limit if that blocks it or it has no queue, and else its queue. */
export function decidingLine(prow: VisibleProw, job: ShownJob): ShownLine | undefined {
  if (!job.runByPlank) return undefined;
  const ownLimit =
    job.maxConcurrency > 0 && (job.queue === null || prow.verdictOf(job)?.reason === 'job-limit');
  if (!ownLimit) return prow.queueOf(job);
  return (job.visible && prow.jobLimit(job.name)) || prow.runsOf(job);
}
