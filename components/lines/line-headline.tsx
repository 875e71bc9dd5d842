import { Activity, CirclePause, GitCommitHorizontal, Play, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { PAUSE_CAVEAT, QUEUE_STATE_LABELS, scoreText, slotsInUse } from '@/lib/api/format';
import { WAITING_RUNS_START, idleRange, mayBeIdleLater, mustDrain } from '@/lib/api/idle-text';
import { useTense } from '../data/page-state';
import { LikelyBetween, LikelyTime } from '../jobs/forecast-time';
import { ForecastRange } from '../jobs/job-parts';
import { ChangeSentence } from '../queues/change-parts';
import { LeasePools } from '../queues/lease-pools';
import { CapacityNotInForce } from '../queues/queue-parts';
import { SlotUseText } from '../queues/slot-use';
import { CARD_CLASSES } from '../ui/card';
import { Link } from '../ui/links';
import { lineColor } from '../ui/status-color';
import { Elapsed } from '../ui/time';
import { jobsOfLinePath } from './line-paths';

/** No job starts in a closed line, until someone changes the config. */
export const isClosed = ({ state }: LineDetail): boolean => state === 'paused' || state === 'undefined';

function Fact({ icon: Icon, children }: { icon: typeof Play; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-1.5">
      <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0" />
      <span className="[&_strong]:text-foreground [&_strong]:font-semibold">{children}</span>
    </li>
  );
}

function NextStart({ line }: { line: LineDetail }): ReactNode {
  const { nextStart, admitsNow, lastStartedAt, now } = line;
  const tense = useTense();
  if (nextStart) {
    return (
      <Fact icon={Play}>
        Next start{' '}
        <strong>
          <ForecastRange forecast={nextStart} now={now} />
        </strong>
      </Fact>
    );
  }
  if (admitsNow) return <Fact icon={Play}>A new job would {tense('start', 'have started')} at once</Fact>;
  return (
    lastStartedAt && (
      <Fact icon={Play}>
        Last start on record <Elapsed since={lastStartedAt} until={now} /> {tense('ago', 'earlier')}
      </Fact>
    )
  );
}

function IdleBy({ line }: { line: LineDetail }): ReactNode {
  const idleBy = idleRange(line);
  const noIdleBy = mustDrain(line) ? line.noAllEndedBy : line.noIdleBy;
  const orLater = mayBeIdleLater(line, line.now);
  const tense = useTense();
  const stopped = line.kind === 'queue' ? 'paused' : `its trigger ${tense('stops', 'had stopped')}`;
  const condition = isClosed(line) ? '' : ` if ${stopped} ${tense('now', 'then')}`;
  if (idleBy) {
    return (
      <Fact icon={CirclePause}>
        Idle by about{' '}
        <strong>
          <LikelyTime range={idleBy} />
          {orLater && ' or later'}
        </strong>
        {condition}
        {orLater ? (
          `. ${PAUSE_CAVEAT}`
        ) : (
          <>
            , <LikelyBetween range={idleBy} />
          </>
        )}
        {mustDrain(line) && `. ${WAITING_RUNS_START}`}
      </Fact>
    );
  }
  return noIdleBy && <Fact icon={CirclePause}>No forecast of when it would be idle. {noIdleBy.message}</Fact>;
}

/** A line's state in one sentence, and when it clears. */
export function LineHeadline({ line }: { line: LineDetail }): ReactNode {
  const { state, running, waiting, emptyBy, noEmptyBy, score, slotUse, leases, past } = line;
  const tense = useTense();
  const counted = (amount: number, list: '/running' | '/waiting', text: string): ReactNode =>
    amount === 0 ? (
      text
    ) : (
      <Link
        href={jobsOfLinePath(list, line)}
        className="decoration-muted/40 hover:text-link underline decoration-1 underline-offset-4"
      >
        {text}
      </Link>
    );
  return (
    <div className={`${CARD_CLASSES} ${lineColor(line)} border-l-4 border-l-(--status-accent) px-4 py-3`}>
      <p className="flex flex-wrap items-baseline gap-x-3">
        <span data-testid="headline" className="text-lg leading-snug font-medium sm:text-xl">
          <strong className="font-semibold text-(--status-text)">{QUEUE_STATE_LABELS[state]}:</strong>{' '}
          {counted(running, '/running', slotsInUse(line))},{' '}
          {counted(
            waiting,
            '/waiting',
            `${waiting === 0 ? 'none' : waiting.toLocaleString('en-US')} waiting`,
          )}
          .
          {emptyBy && (
            <>
              {' '}
              {tense('Clear', 'Expected to clear')} by about{' '}
              <strong className="font-semibold">
                <LikelyTime range={emptyBy} />
              </strong>
            </>
          )}
        </span>{' '}
        <span className="text-muted">
          {emptyBy && (
            <>
              when the last waiting job starts, <LikelyBetween range={emptyBy} />
            </>
          )}
          {noEmptyBy && !isClosed(line) && `No forecast of when it clears. ${noEmptyBy.message}`}
        </span>{' '}
        <CapacityNotInForce queue={line} />
      </p>
      <ul className="text-muted mt-1.5 flex flex-wrap gap-x-6 gap-y-1 text-[13px] empty:hidden">
        {isClosed(line) && line.lastChange && (
          <Fact icon={GitCommitHorizontal}>
            <span className="text-foreground">
              <ChangeSentence change={line.lastChange} now={line.now} past={line.past} />
            </span>
          </Fact>
        )}
        {slotUse && running > 0 && !past && (
          <Fact icon={Activity}>
            Holders: <SlotUseText use={slotUse} />
          </Fact>
        )}
        <NextStart line={line} />
        <IdleBy line={line} />
        {score && (
          <Fact icon={Target}>
            <span
              title={`${score.cameTrue} of ${score.forecasts} starts fell in their range. Berth aims at 8 in 10.`}
            >
              {scoreText(score)}
            </span>
          </Fact>
        )}
      </ul>
      {leases && leases.length > 0 && <LeasePools pools={leases} />}
    </div>
  );
}
