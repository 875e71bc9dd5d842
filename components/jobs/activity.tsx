import type { ReactNode } from 'react';
import { type Activity, activityLabel, isHeldUp } from '@/lib/api/live-format';
import type { JobRow } from '@/lib/api/rows';
import { usePageState } from '../data/page-state';
import { Badge } from '../ui/badge';
import { type StatusColor, podColor } from '../ui/status-color';
import { Elapsed, Time } from '../ui/time';
import { StatusBadge } from './job-parts';

function colorOf({ pod, awaitedLease }: Activity): StatusColor {
  if (awaitedLease && !pod?.stuck) return 'status-warning';
  return pod ? podColor(pod) : 'status-running';
}

/** What a running job is doing, and for how long. */
export function ActivityBadge({ job, now }: { job: JobRow; now: string }): ReactNode {
  const { pod, awaitedLease, message } = job;
  if (activityLabel(job) === null) return null;
  return (
    <span className="inline-flex flex-wrap items-baseline gap-x-1.5">
      <Badge color={colorOf(job)} title={awaitedLease ? message : pod?.message}>
        {activityLabel(job)}
      </Badge>{' '}
      {pod?.since && !awaitedLease && (
        <span className="text-muted text-xs whitespace-nowrap">
          for <Elapsed since={pod.since} until={now} />
        </span>
      )}
    </span>
  );
}

/** A job's state, where what it is doing takes the place of a plain "Running". */
export function StateOrActivity({ job, now }: { job: JobRow; now: string }): ReactNode {
  const known = !usePageState().past && activityLabel(job) !== null;
  return known && (isHeldUp(job) || !job.overdue) ? (
    <ActivityBadge job={job} now={now} />
  ) : (
    <StatusBadge job={job} />
  );
}

/** The pod's part of a job's page. The sentence above has already told of a pod that is stuck. */
export function PodNote({ job }: { job: JobRow }): ReactNode {
  const { pod } = job;
  if (!pod) return null;
  const heldUp = isHeldUp(job);
  return (
    <p data-testid="pod" className="text-muted mt-1.5 flex flex-wrap gap-x-4 empty:hidden">
      {!heldUp && <span className="text-foreground">{pod.message}</span>}
      {pod.since && !job.awaitedLease && (
        <span>
          Since <Time time={pod.since} />
        </span>
      )}
      {pod.givesUpAt && (
        <span>
          Plank&apos;s deadline for its start is <Time time={pod.givesUpAt} />
        </span>
      )}
    </p>
  );
}
