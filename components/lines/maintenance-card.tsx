'use client';

import { useQueryState } from 'nuqs';
import { type ReactNode, useId } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { HOW_TO_STOP_RUNS, between } from '@/lib/api/format';
import type { PauseDeadline } from '@/lib/api/history';
import { WAITING_RUNS_START } from '@/lib/api/idle-text';
import { HOUR, toTimestamp } from '@/lib/domain/time';
import { useInBrowser } from '../charts/use-in-browser';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { LikelyBetween, LikelyTime } from '../jobs/forecast-time';
import { CaveatList } from '../plan/caveat-list';
import { Card } from '../ui/card';
import { Time, toInputValue } from '../ui/time';
import { CardBody } from './card-body';

const SHORTCUT_HOURS = [2, 6, 24];

function Deadline({ answer }: { answer: PauseDeadline }): ReactNode {
  const { queue, closed, maintenanceAt, pauseBy, idleBy, noForecast, now } = answer;
  const idleAt = <Time time={maintenanceAt} />;
  const headline = 'text-lg leading-snug font-semibold';
  if (pauseBy && closed) {
    return (
      <>
        <p className={headline}>Nothing to do</p>
        <p className="text-muted">It starts no job as it is, and should be idle at {idleAt}.</p>
      </>
    );
  }
  if (pauseBy) {
    return (
      <>
        <p className={headline}>
          {queue === null ? 'Stop new runs' : 'Merge the pause'} by <Time time={pauseBy} />
        </p>
        <p className="text-muted">
          That is {between(pauseBy, maintenanceAt)} before the maintenance. Nine times in ten, the last job
          has then ended by {idleAt}.{' '}
          {queue === null
            ? `That counts the runs that are waiting by then. ${HOW_TO_STOP_RUNS}`
            : 'It allows for Plank to load the change, and for a run that someone starts just before.'}
        </p>
      </>
    );
  }
  if (idleBy) {
    return (
      <>
        <p className={`${headline} status-wrong text-(--status-text)`}>
          {maintenanceAt < now ? <>{idleAt} has passed</> : <>Too late to be sure of {idleAt}</>}
        </p>
        <p className="text-muted">
          {closed
            ? 'It'
            : `If ${queue === null ? 'new runs are stopped' : 'the pause is merged'} at once, it`}{' '}
          is idle by about <LikelyTime range={idleBy} />, <LikelyBetween range={idleBy} />.
          {queue === null
            ? ` ${WAITING_RUNS_START} ${HOW_TO_STOP_RUNS}`
            : !closed && ' That counts the jobs that start before Plank has loaded the change.'}
        </p>
      </>
    );
  }
  return (
    <>
      <p className={headline}>No forecast for {idleAt}</p>
      <p className="text-muted">{noForecast?.message ?? 'This page is out of date.'}</p>
    </>
  );
}

function Result({ line, maintenance }: { line: LineDetail; maintenance: string }): ReactNode {
  const state = useAnswer(requests.pause(line, maintenance));
  return (
    <CardBody state={state}>
      {(answer) => (
        <div className="border-divider border-t px-4 py-3">
          <Deadline answer={answer} />
          <div className="mt-2 has-[ul:empty]:hidden">
            <CaveatList caveats={answer.caveats} />
          </div>
        </div>
      )}
    </CardBody>
  );
}

/** Given the time of a maintenance, it says by when to pause. */
export function MaintenanceCard({ line }: { line: LineDetail }): ReactNode {
  const id = useId();
  const [maintenance, setMaintenance] = useQueryState('maintenance');
  const choose = (time: number): void => void setMaintenance(toTimestamp(time));
  const chosen = Date.parse(maintenance ?? '');
  const shown = useInBrowser() && chosen ? toInputValue(chosen) : '';
  const form = (
    <form
      action={(fields) => choose(new Date(String(fields.get('time'))).getTime())}
      className="flex flex-wrap items-center gap-1.5"
    >
      <label htmlFor={id} className="mr-1 font-medium">
        Idle at
      </label>
      <input
        key={shown}
        id={id}
        type="datetime-local"
        name="time"
        required
        max="9999-12-31T00:00"
        defaultValue={shown}
        className="field"
      />
      <button className="button mr-2">Plan</button>
      {SHORTCUT_HOURS.map((hours) => (
        <button
          key={hours}
          type="button"
          className="button"
          onClick={() => choose(Date.parse(line.now) + hours * HOUR)}
        >
          In {hours}h
        </button>
      ))}
    </form>
  );
  const what = line.kind === 'queue' ? 'pause' : 'stop new runs';
  return (
    <Card title="Maintenance" note={`Pick a time to learn by when to ${what}.`} actions={form}>
      <div aria-live="polite">{maintenance && <Result line={line} maintenance={maintenance} />}</div>
    </Card>
  );
}
