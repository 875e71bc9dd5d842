'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { between, percent, seconds } from '@/lib/api/format';
import type { History, Spread, Usage } from '@/lib/api/history';
import { withQuery } from '@/lib/api/paths';
import { hoursText } from '@/lib/api/report-text';
import { formatDuration } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { OccupancyChart } from '../charts/occupancy-chart';
import { SlotTimeline } from '../charts/slot-timeline';
import { requests } from '../data/requests';
import { useRewind } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { RehearsalBadge } from '../jobs/job-parts';
import { Card, CardNote, Stat } from '../ui/card';
import { Link } from '../ui/links';
import { Sentence } from '../ui/sentence';
import { Time } from '../ui/time';
import { CardBody } from './card-body';
import { ChangesCard } from './changes-card';

const RANGES = [
  { label: '6h', hours: '6' },
  { label: '24h', hours: '24' },
  { label: '7d', hours: '168' },
  { label: '30d', hours: '720' },
  { label: 'All', hours: null },
];

function SpreadStat({ label, spread: { p50, p90, max } }: { label: string; spread: Spread }): ReactNode {
  return (
    <Stat label={label} note={p50 !== null && `p90 ${seconds(p90)}, longest ${seconds(max)}`}>
      {seconds(p50)}
    </Stat>
  );
}

function UsageList({
  title,
  usage,
  total,
}: {
  title: string;
  usage: readonly Usage[];
  total: number;
}): ReactNode {
  return (
    <div className="min-w-0">
      <h3 className="label mb-2">{title}</h3>
      <ul className="flex flex-col gap-2">
        {usage.map(({ name, rehearsal, runs, slotHours }) => (
          <li key={`${name} ${rehearsal}`} className="text-[13px]">
            <div className="flex justify-between gap-3">
              <span>
                {name ?? 'hidden jobs'} {rehearsal && <RehearsalBadge />}
              </span>
              <span className="whitespace-nowrap">
                {hoursText(slotHours)} h <span className="text-muted">in {count(runs, 'run')}</span>
              </span>
            </div>
            <div aria-hidden className="bg-subtle mt-1 h-1.5 rounded-full">
              <div
                className="bg-running h-full rounded-full"
                style={{ width: `${(100 * slotHours) / (total || 1)}%` }}
              />
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

function HistoryDetails({
  history,
  onPick,
}: {
  history: History;
  onPick: (time: number) => void;
}): ReactNode {
  const { window, capacity, utilisation, started, abortedWaiting, slotHours, holds, series, byJob, byRepo } =
    history;
  const isEmpty = series.every(({ running, waiting }) => running + waiting === 0);
  if (window.from === window.to || (isEmpty && history.gaps.length === 0 && history.capacities.length < 2)) {
    return (
      <CardNote>
        {window.from === window.to
          ? 'Berth has no record of any earlier time.'
          : 'No job ran or waited here in this time.'}
      </CardNote>
    );
  }
  const used = new Set(history.capacities.map((step) => step.capacity));
  const basis = used.size > 1 ? 'the capacity of the time' : `capacity ${[...used][0] ?? capacity}`;
  return (
    <div className="border-divider flex flex-col gap-4 border-t p-4">
      <dl className="grid grid-cols-2 gap-4 md:grid-cols-5">
        <SpreadStat label="Wait, p50" spread={history.waitSeconds} />
        <SpreadStat label="Run time, p50" spread={history.runSeconds} />
        <Stat
          label="Utilisation"
          note={`${hoursText(slotHours)} slot-hours${utilisation === null ? '' : `, at ${basis}`}`}
        >
          {percent(utilisation)}
        </Stat>
        <Stat label="Started">{started.toLocaleString('en-US')}</Stat>
        <Stat label="Aborted while waiting">{abortedWaiting.toLocaleString('en-US')}</Stat>
      </dl>
      <OccupancyChart history={history} onPick={onPick} />
      {history.caveats.map((caveat) => (
        <p key={caveat} className="text-muted text-[13px]">
          <Sentence>{caveat}</Sentence>
        </p>
      ))}
      {holds.length > 0 && (
        <>
          <SlotTimeline history={history} />
          <div className="grid gap-x-10 gap-y-6 md:grid-cols-[3fr_2fr]">
            <UsageList title="Slot-hours by job" usage={byJob} total={slotHours} />
            <UsageList title="Slot-hours by repository" usage={byRepo} total={slotHours} />
          </div>
        </>
      )}
    </div>
  );
}

export function HistoryCard({ line }: { line: LineDetail }): ReactNode {
  // A link may name this tab by `hours` alone, so a change of range names the tab outright.
  const [{ hours }, setView] = useQueryStates({ tab: parseAsString, hours: parseAsString });
  const { rewindTo } = useRewind();
  const openAt = (time: number): void => {
    void setView(null);
    rewindTo(time);
  };
  const state = useAnswer(requests.history(line));
  const window = state.answer?.window;
  const missingMs = (state.answer?.gaps ?? []).reduce(
    (sum, { from, to }) => sum + Date.parse(to) - Date.parse(from),
    0,
  );
  const covered = window && (
    <>
      Covers {between(window.from, window.to)}, from <Time time={window.from} /> to <Time time={window.to} />
      {missingMs > 0 && `, with no record of ${formatDuration(missingMs)}`}
    </>
  );
  const ranges = RANGES.map((range) => (
    <button
      key={range.label}
      type="button"
      className="button"
      aria-pressed={range.hours === hours}
      onClick={() => void setView({ tab: 'history', hours: range.hours })}
    >
      {range.label}
    </button>
  ));
  const report = line.kind === 'queue' && (
    <Link href={withQuery('/reports', { by: 'job', queue: line.name })} className="button" keepTime={false}>
      Report
    </Link>
  );
  return (
    <>
      <Card
        title="History"
        note={covered}
        actions={
          <>
            {ranges}
            {report}
          </>
        }
      >
        <CardBody state={state}>{(history) => <HistoryDetails history={history} onPick={openAt} />}</CardBody>
      </Card>
      {line.kind === 'queue' && <ChangesCard line={line} />}
    </>
  );
}
