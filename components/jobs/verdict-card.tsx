import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { JobDetail } from '@/lib/api/answers';
import { BORROWED_RUN_TIME } from '@/lib/api/forecast-text';
import { descriptionText, seconds } from '@/lib/api/format';
import { linePath, withQuery } from '@/lib/api/paths';
import type { Forecast, NoForecast } from '@/lib/api/rows';
import { JobBar, isActive, scaleOf } from '../charts/job-bar';
import { percentAt } from '../charts/now-axis';
import { useTense } from '../data/page-state';
import { ChangeSentence } from '../queues/change-parts';
import { CARD_CLASSES, Stat } from '../ui/card';
import { Link } from '../ui/links';
import { Time } from '../ui/time';
import { PodNote } from './activity';
import { LikelyBetween, LikelyTime } from './forecast-time';
import { ForecastRange, StatusBadge, statusColorOf } from './job-parts';

interface ForecastProps {
  readonly label: string;
  readonly range: Forecast | null;
  readonly why: NoForecast | null;
  readonly note: ReactNode;
  readonly now: string;
}

function ForecastStat({ label, range, why, note, now }: ForecastProps): ReactNode {
  return (
    <Stat label={label} note={range ? note : why?.message}>
      {range ? <ForecastRange forecast={range} now={now} /> : 'No forecast'}
    </Stat>
  );
}

/** The three moments of a job's bar: its creation, its start and its result. */
function Milestones({ job }: { job: JobDetail }): ReactNode {
  const { reason, createdAt, startedAt, completedAt, forecast, noForecast, finish, noFinish, source, now } =
    job;
  const tense = useTense();
  const likelyStart = forecast && (
    <>
      most likely at <LikelyTime range={forecast} />
      {source.partial && ', or later if unseen jobs are ahead'}
    </>
  );
  return (
    <dl className="mt-3 grid grid-cols-2 gap-x-6 gap-y-3 max-sm:*:last:col-span-2 sm:grid-cols-3 sm:*:nth-2:text-center sm:*:nth-3:text-right">
      <Stat label="Created" note={reason && `${tense('has', 'had')} waited ${seconds(job.waitedSeconds)}`}>
        <Time time={createdAt} />
      </Stat>
      {reason ? (
        <ForecastStat label="Expected start" range={forecast} why={noForecast} note={likelyStart} now={now} />
      ) : (
        <Stat label="Started">{startedAt ? <Time time={startedAt} /> : '–'}</Stat>
      )}
      {isActive(job) ? (
        <ForecastStat
          label={job.pod?.stuck ? 'Expected end' : 'Expected result'}
          range={finish}
          why={noFinish?.message === noForecast?.message ? null : noFinish}
          note={finish && <LikelyBetween range={finish} />}
          now={now}
        />
      ) : (
        <Stat label="Ended">{completedAt ? <Time time={completedAt} /> : '–'}</Stat>
      )}
    </dl>
  );
}

/** Labels that are closer than this percentage of the bar would overlap on a phone. */
const MIN_LABEL_GAP = 12;

function Timeline({ job }: { job: JobDetail }): ReactNode {
  const { now, forecast, finish } = job;
  const tense = useTense();
  const scale = scaleOf([job], now);
  const marks = [
    { label: tense('now', 'then'), time: isActive(job) ? now : undefined },
    { label: job.pod?.stuck ? 'end' : 'result', time: finish?.p50 },
    { label: 'start', time: forecast?.p50 },
  ]
    .flatMap(({ label, time }) => (time ? [{ label, time, left: percentAt(scale, Date.parse(time)) }] : []))
    .filter(({ left }, index, all) =>
      all.slice(0, index).every((other) => Math.abs(other.left - left) >= MIN_LABEL_GAP),
    );
  return (
    <div aria-hidden className={clsx('relative', isActive(job) ? 'mt-7' : 'mt-4')}>
      <JobBar job={job} scale={scale} className="h-3.5" />
      {marks.map(({ label, time, left }) => (
        <span
          key={label}
          className={clsx(
            'absolute -top-5 -bottom-1 flex -translate-x-1/2 flex-col items-center text-[11px] whitespace-nowrap after:w-[1.5px] after:grow after:bg-current',
            time === now ? 'font-semibold' : 'text-muted',
          )}
          style={{ left: `${left}%` }}
        >
          {label}
        </span>
      ))}
    </div>
  );
}

/** Gives the answer in one sentence, above a bar from the job's creation to its result. */
export function VerdictCard({ job }: { job: JobDetail }): ReactNode {
  const { id, reason, message, finish, queue, queueComment } = job;
  const description = descriptionText(job);
  const tense = useTense();
  const line = job.line ?? (queue === null ? null : { kind: 'queue' as const, name: queue });
  return (
    <div
      className={`${CARD_CLASSES} ${statusColorOf(job)} border-l-4 border-l-(--status-accent) p-4 sm:px-5`}
    >
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <StatusBadge job={job} />
        {line && (
          <span className="text-muted">
            {line.kind === 'queue' ? 'Queue' : 'Under its own'}{' '}
            <Link href={withQuery(linePath(line), { focus: isActive(job) ? id : null })}>
              {line.kind === 'queue' ? line.name : 'max_concurrency'}
            </Link>
          </span>
        )}
      </div>
      <p data-testid="sentence" className="mt-2 text-lg leading-snug sm:text-xl">
        <span aria-live={reason ? 'polite' : undefined}>{message}</span>{' '}
        {finish && !job.pod?.stuck && (
          <strong className="font-semibold">
            Result {tense('', 'was expected ')}by about <LikelyTime range={finish} />.
          </strong>
        )}
      </p>
      {finish?.borrowed && <p className="text-muted mt-1">{BORROWED_RUN_TIME}</p>}
      <PodNote job={job} />
      {job.queueChange && (
        <p className="mt-1">
          <ChangeSentence change={job.queueChange} now={job.now} past={job.past} />
        </p>
      )}
      {queueComment && (
        <blockquote className="mt-2 border-l-2 border-(--status-accent) pl-2.5 whitespace-pre-line">
          {queueComment}
        </blockquote>
      )}
      {description && <p className="text-muted mt-1">{description}</p>}
      <Timeline job={job} />
      <Milestones job={job} />
    </div>
  );
}
