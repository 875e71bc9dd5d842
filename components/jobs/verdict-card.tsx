import type { ReactNode } from 'react';
import type { JobDetail } from '@/lib/api/answers';
import { seconds } from '@/lib/api/format';
import { queuePath, withQuery } from '@/lib/api/paths';
import { count, ordinal } from '@/lib/domain/words';
import { CARD_CLASSES, Stat } from '../ui/card';
import { Link } from '../ui/links';
import { Time } from '../ui/time';
import { jobColor } from '../ui/status-color';
import { ForecastRange, StatusBadge } from './job-parts';

function StartStat({ job: { forecast, noForecast, startedAt, source, now } }: { job: JobDetail }): ReactNode {
  if (forecast) {
    const note = (
      <>
        from {count(forecast.samples, 'run')}; most likely at <Time time={forecast.p50} />
        {source.partial && ', or later if unseen jobs are ahead'}
      </>
    );
    return (
      <Stat label="Expected start" note={note}>
        <ForecastRange forecast={forecast} now={now} />
      </Stat>
    );
  }
  if (noForecast) {
    return (
      <Stat label="Expected start" note={noForecast.message}>
        No forecast
      </Stat>
    );
  }
  return <Stat label="Started">{startedAt ? <Time time={startedAt} /> : '–'}</Stat>;
}

/** Gives the answer in one sentence and a few figures. */
export function VerdictCard({ job }: { job: JobDetail }): ReactNode {
  const { id, reason, message, description, queue, position, tied, createdAt, completedAt, ranSeconds } = job;
  const created = (
    <>
      created <Time time={createdAt} />
    </>
  );
  const ended = completedAt && (
    <>
      ended <Time time={completedAt} />
    </>
  );
  return (
    <div className={`${CARD_CLASSES} ${jobColor(job)} border-l-4 border-l-(--status-accent) p-4 sm:p-5`}>
      <StatusBadge job={job} />
      <p
        data-testid="sentence"
        aria-live={reason ? 'polite' : undefined}
        className="mt-2 max-w-5xl text-lg leading-snug font-medium sm:text-xl"
      >
        {message}
      </p>
      {!reason && description && <p className="text-muted mt-1">Prow says: {description}</p>}
      <dl className="border-divider mt-4 grid grid-cols-2 gap-4 border-t pt-4 md:grid-cols-4">
        <StartStat job={job} />
        <Stat label="Waited" note={created}>
          {seconds(job.waitedSeconds)}
        </Stat>
        {ranSeconds !== null && (
          <Stat label="Run time" note={ended}>
            {seconds(ranSeconds)}
          </Stat>
        )}
        {position !== null && (
          <Stat label="Position" note={tied && 'tied: created in the same second as another job'}>
            {ordinal(position)}
          </Stat>
        )}
        <Stat label="Queue">
          {queue === null ? (
            'None'
          ) : (
            <Link href={withQuery(queuePath(queue), { focus: position && id })}>{queue}</Link>
          )}
        </Stat>
      </dl>
    </div>
  );
}
