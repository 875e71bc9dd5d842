import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { REASON_LABELS, jobName, pullName, span, inRange } from '@/lib/api/format';
import { activityLabel, isHeldUp } from '@/lib/api/live-format';
import { jobPath, pullPath } from '@/lib/api/paths';
import type { Forecast, JobRef, JobRow, NoForecast } from '@/lib/api/rows';
import { usePageState } from '../data/page-state';
import { Badge } from '../ui/badge';
import { Link } from '../ui/links';
import { type StatusColor, stateStyle, jobColor } from '../ui/status-color';
import { LikelyTime, NoForecastHint } from './forecast-time';

const PULLS_SHOWN = 3;

interface JobLinkProps {
  readonly job: JobRef;
  readonly className?: string;
  /** By default, the job's name. */
  readonly children?: ReactNode;
}

export function JobLink({ job, className = 'link', children = jobName(job) }: JobLinkProps): ReactNode {
  return (
    <Link href={jobPath(job.id)} className={className}>
      {job.hidden && <EyeOff aria-hidden className="mr-1 inline size-3.5 align-[-2px]" />}
      {children}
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

/** A job that holds its slot without testing is as wrong as one that has run too long. */
export const statusColorOf = (job: JobRow): StatusColor => (isHeldUp(job) ? 'status-wrong' : jobColor(job));

/** Why a job waits or, if it does not, its state. The whole sentence and Prow's own word are in the tooltip. */
export function StatusBadge({ job }: { job: JobRow }): ReactNode {
  const trouble = isHeldUp(job) ? activityLabel(job) : job.overdue ? 'Running too long' : null;
  const label = job.reason ? REASON_LABELS[job.reason] : (trouble ?? stateStyle(job.state).label);
  return (
    <Badge
      color={statusColorOf(job)}
      title={`${job.message}\nProw's state: ${job.state}${job.reason ? `. Reason code: ${job.reason}` : ''}`}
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

interface ExpectedProps {
  readonly forecast: Forecast | null;
  readonly why: NoForecast | null;
  readonly now: string;
}

/** The likeliest time above how far off its range is, or else a few words on why nobody can say. */
export function ExpectedTime({ forecast, why, now }: ExpectedProps): ReactNode {
  return (
    <>
      {forecast ? <LikelyTime range={forecast} /> : <NoForecastHint why={why} />}{' '}
      <span className="text-muted text-xs lg:block lg:py-1">
        {forecast ? <ForecastRange forecast={forecast} now={now} /> : NO_FORECAST_HINTS.get(why?.code ?? '')}
      </span>
    </>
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
  ['plank-down', 'Plank is down'],
  ['stuck-pod', 'its pod is stuck'],
  ['too-far', 'too far back'],
  ['stale', 'stale data'],
  ['partial', 'partial data'],
]);
