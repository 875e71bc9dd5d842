import type { Admission } from '@/lib/admission/admit';
import { type Job, isRunning } from '@/lib/domain/job';
import type { Reason } from '@/lib/domain/reasons';
import { hashOfPodEnds } from '@/lib/forecast/fingerprint';
import { type ForecastInput, clockStep, isAtGlobalLimit } from '@/lib/forecast/forecast';
import type { Group } from '@/lib/forecast/groups';

/** What a forecast was made from. It is enough to tell, without looking at any waiting job, that a group has not changed. */
export interface Basis {
  readonly lines: Group['lines'];
  readonly reasons: ReadonlyMap<string, Reason>;
  readonly limits: object;
  readonly atGlobalLimit: boolean;
  readonly holders: Group['holders'];
  readonly podEnds: number;
  readonly now: number;
}

/** These reasons turn into one another each time a slot frees, and a forecast holds through that. */
const IN_LINE: ReadonlySet<Reason | undefined> = new Set(['queue-full', 'behind-older', 'job-limit']);

export const basisOf = (input: ForecastInput, group: Group): Basis => ({
  lines: group.lines,
  reasons: new Map(group.verdicts().map(({ job, reason }) => [job.id, reason])),
  limits: input.admission.limits,
  atGlobalLimit: isAtGlobalLimit(input.admission),
  holders: group.holders,
  podEnds: hashOfPodEnds(group.holders, input),
  now: input.now,
});

/** A change makes a new object for each line that it touches, so comparing objects finds every change. */
export const hasSameJobs = ({ lines }: Basis, admission: Admission): boolean =>
  lines.every((line) => admission.line(line).waiting === line.waiting);

export function isCurrent(basis: Basis, input: ForecastInput): boolean {
  const { admission, now } = input;
  return (
    basis.limits === admission.limits &&
    clockStep(basis.now) === clockStep(now) &&
    basis.podEnds === hashOfPodEnds(basis.holders, input) &&
    basis.atGlobalLimit === isAtGlobalLimit(admission) &&
    hasSameJobs(basis, admission)
  );
}

export const hasSameCapacities = ({ lines }: Basis, admission: Admission): boolean =>
  lines.every((line) => admission.line(line).capacity === line.capacity);

/** Whether the job still runs, or still waits for the reason that it did. */
export function hasSameReason({ reasons }: Basis, job: Job, admission: Admission): boolean {
  const then = reasons.get(job.id);
  if (isRunning(job)) return then === undefined;
  const { reason } = admission.verdictOf(job);
  return then === reason || (IN_LINE.has(then) && IN_LINE.has(reason));
}
