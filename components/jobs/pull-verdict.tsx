import type { ReactNode } from 'react';
import type { PullDetail } from '@/lib/api/answers';
import { BORROWED_RUN_TIME } from '@/lib/api/forecast-text';
import { count } from '@/lib/domain/words';
import { useTense } from '../data/page-state';
import { type Phase, pullProgress } from '../notifications/progress';
import { Badge } from '../ui/badge';
import { CARD_CLASSES } from '../ui/card';
import type { StatusColor } from '../ui/status-color';
import { LikelyBetween, LikelyTime } from './forecast-time';
import { JobLink } from './job-parts';

const COLORS: Readonly<Record<Phase, StatusColor>> = {
  waiting: 'status-waiting',
  running: 'status-running',
  passed: 'status-fine',
  failed: 'status-wrong',
  aborted: 'status-ended',
};

function Headline({ detail, phase }: { detail: PullDetail; phase: Phase }): ReactNode {
  const { resultsBy, failed } = detail;
  const tense = useTense();
  if (resultsBy) {
    return (
      <>
        All results {tense('', 'were expected ')}by about <LikelyTime range={resultsBy} />
      </>
    );
  }
  const ended = `Every job ${tense('has', 'had')} ended`;
  if (phase === 'passed') return `${ended}, and none failed`;
  if (phase === 'failed') return `${ended}, and ${count(failed, 'job')} failed`;
  if (phase === 'aborted') return `${ended}, but not all gave a result`;
  return `No forecast of when all results ${tense('will', 'would')} be in`;
}

/** When a pull request's results will be in, and the job that decides it. */
export function PullVerdict({ detail }: { detail: PullDetail }): ReactNode {
  const { resultsBy, lastJob, noResultsBy, lastJobBorrows, caveat, waiting, running, passed, failed } =
    detail;
  const { phase } = pullProgress(detail);
  const counts = [
    [waiting, 'waiting', COLORS.waiting],
    [running, 'running', COLORS.running],
    [passed, 'succeeded', COLORS.passed],
    [failed, 'failed', COLORS.failed],
  ] as const;
  return (
    <div className={`${CARD_CLASSES} ${COLORS[phase]} border-l-4 border-l-(--status-accent) p-4 sm:px-5`}>
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <p data-testid="headline" className="text-lg leading-snug font-semibold sm:text-2xl">
          <Headline detail={detail} phase={phase} />
        </p>
        <p className="text-muted grow">{resultsBy && <LikelyBetween range={resultsBy} />}</p>
        <p className="flex flex-wrap gap-1.5">
          {counts.map(
            ([amount, word, color]) =>
              amount > 0 && (
                <Badge key={word} color={color}>
                  {amount} {word}
                </Badge>
              ),
          )}
        </p>
      </div>
      <p data-testid="last-job" className="mt-1.5 empty:hidden">
        {lastJob && (
          <>
            <JobLink job={lastJob} /> {resultsBy ? 'sets that time.' : 'has no finish time.'}{' '}
          </>
        )}
        {resultsBy && lastJobBorrows && BORROWED_RUN_TIME}
        {noResultsBy?.message}
      </p>
      {caveat && <p className="text-muted mt-1 text-[13px]">{caveat}</p>}
    </div>
  );
}
