import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { REASON_LABELS, jobName, pullName, span, inRange } from '@/lib/api/format';
import { jobPath, pullPath } from '@/lib/api/paths';
import type { Forecast, JobRef, JobRow } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { usePageState } from '../data/page-state';
import { Badge } from '../ui/badge';
import { Link } from '../ui/links';
import { stateStyle, jobColor } from '../ui/status-color';

const PULLS_SHOWN = 3;

export function JobLink({ job, className = 'link' }: { job: JobRef; className?: string }): ReactNode {
  return (
    <Link href={jobPath(job.id)} className={className}>
      {job.hidden && <EyeOff aria-hidden className="mr-1 inline size-3.5 align-[-2px]" />}
      {jobName(job)}
    </Link>
  );
}

export function RehearsalBadge(): ReactNode {
  return (
    <Badge color="status-neutral" title="A trial run of a changed job. It takes a live slot.">
      Rehearsal
    </Badge>
  );
}

/** Why a job waits or, if it does not, its state. Prow's own word is in the tooltip. */
export function StatusBadge({ job }: { job: JobRow }): ReactNode {
  const label = job.reason
    ? REASON_LABELS[job.reason]
    : job.overdue
      ? 'Running too long'
      : stateStyle(job.state).label;
  return (
    <Badge
      color={jobColor(job)}
      title={`Prow's state: ${job.state}${job.reason ? `. Reason code: ${job.reason}` : ''}`}
    >
      {label}
    </Badge>
  );
}

/** What the job runs for: its pull requests and their author, or its type and repository. */
export function JobOrigin({ job: { pulls, type, repo, rehearsal } }: { job: JobRow }): ReactNode {
  return (
    <>
      {rehearsal && <RehearsalBadge />}
      {type && (type !== 'presubmit' || pulls.length === 0) && <span>{type}</span>}
      {pulls.slice(0, PULLS_SHOWN).map((pull) => (
        <Link
          key={pullName(pull)}
          href={pullPath(pull)}
          title={pull.title ?? undefined}
          className="link py-1"
        >
          {pullName(pull)}
        </Link>
      ))}
      {pulls.length > PULLS_SHOWN && <span>and {pulls.length - PULLS_SHOWN} more</span>}
      {pulls.length === 1 && pulls[0]?.author && <span>by {pulls[0].author}</span>}
      {pulls.length === 0 && repo && <span>{repo}</span>}
    </>
  );
}

/** Reads `in 20–45 min`, or `20–45 min later` on a rewound page. */
export function ForecastRange({ forecast, now }: { forecast: Forecast; now: string }): ReactNode {
  const fromNow = (time: string): number => Date.parse(time) - Date.parse(now);
  return usePageState().past
    ? `${span(fromNow(forecast.p10), fromNow(forecast.p90))} later`
    : inRange(forecast, now);
}

export function ExpectedStart({
  job: { forecast, noForecast },
  now,
}: {
  job: JobRow;
  now: string;
}): ReactNode {
  if (forecast) {
    return (
      <>
        <ForecastRange forecast={forecast} now={now} />
        <span className="text-muted text-xs lg:block">
          <span className="lg:sr-only">, </span>from {count(forecast.samples, 'run')}
        </span>
      </>
    );
  }
  return (
    <span className="text-muted" title={noForecast?.message}>
      {noForecast?.code === 'pending' ? 'working it out' : 'no forecast'}
      <span className="text-xs max-lg:sr-only lg:block">{NO_FORECAST_HINTS.get(noForecast?.code ?? '')}</span>
    </span>
  );
}

const NO_FORECAST_HINTS: ReadonlyMap<string, string> = new Map([
  ['queue-paused', 'until resumed'],
  ['queue-undefined', 'until defined'],
  ['stuck-behind', 'behind a stuck job'],
  ['global-limit', 'no fixed order'],
  ['little-history', 'too little history'],
  ['overdue-holder', 'a holder is overdue'],
  ['not-queued', 'not in line'],
  ['stalled', 'Plank is stalled'],
  ['too-far', 'too far back'],
  ['stale', 'stale data'],
  ['partial', 'partial data'],
]);
