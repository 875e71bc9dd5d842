'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { seconds } from '@/lib/api/format';
import type { Schedule, ScheduledJob } from '@/lib/api/plan';
import { count } from '@/lib/domain/words';
import { DueRunTable, ScheduleLanes } from '../charts/schedule-lanes';
import type { AnswerState } from '../data/use-answer';
import { CardBody } from '../lines/card-body';
import { Card, CardNote } from '../ui/card';
import { type Column, DataTable, EmptyCell } from '../ui/data-table';
import { CaveatList } from './caveat-list';

const MOST_PERIODICS = 50;

function RunTime({ job: { runSeconds, runBasis, samples } }: { job: ScheduledJob }): ReactNode {
  if (runSeconds === null) return <EmptyCell />;
  const isOwn = runBasis === 'own';
  return (
    <span title={`The median of ${count(samples, 'run')} of ${isOwn ? 'this job' : 'the queue'}`}>
      {!isOwn && '~'}
      {seconds(runSeconds)}
    </span>
  );
}

function Periodics({ answer: { periodics, hiddenPeriodics, stagger } }: { answer: Schedule }): ReactNode {
  const moves = new Map(stagger?.moves.map(({ job, to }) => [job, to]));
  const columns: (Column<ScheduledJob> | false)[] = [
    { title: 'Periodic', phone: 'own-row', cell: ({ job }) => job },
    {
      title: 'Schedule (UTC)',
      width: 'w-52',
      cell: ({ field, schedule }) => (
        <code className="text-xs">{field === 'cron' ? schedule : `${field} ${schedule}`}</code>
      ),
    },
    moves.size > 0 && {
      title: 'Staggered',
      width: 'w-44',
      cell: ({ job }) =>
        moves.has(job) ? <code className="text-xs font-semibold">{moves.get(job)}</code> : <EmptyCell />,
    },
    { title: 'Run time', width: 'w-24', numeric: true, cell: (job) => <RunTime job={job} /> },
    { title: 'Due', width: 'w-16', numeric: true, cell: ({ due }) => due },
    { title: 'Skipped', width: 'w-24', numeric: true, cell: ({ skipped }) => skipped || <EmptyCell /> },
    {
      title: 'Longest wait',
      width: 'w-32',
      numeric: true,
      cell: ({ longestWaitSeconds }) => (longestWaitSeconds ? seconds(longestWaitSeconds) : <EmptyCell />),
    },
  ];
  const unlisted = [
    periodics.length > MOST_PERIODICS && `${periodics.length - MOST_PERIODICS} more`,
    hiddenPeriodics > 0 && count(hiddenPeriodics, 'hidden periodic'),
  ].filter(Boolean);
  return (
    <>
      {periodics.length > 0 && (
        <DataTable
          caption="Periodics"
          columns={columns}
          rows={periodics.slice(0, MOST_PERIODICS)}
          keyOf={({ job }) => job}
        />
      )}
      {unlisted.length > 0 && <CardNote>Counted, but not listed: {unlisted.join(' and ')}.</CardNote>}
    </>
  );
}

const hasPeriodics = ({ periodics, hiddenPeriodics }: Schedule): boolean =>
  periodics.length + hiddenPeriodics > 0;

function ScheduleResult({ answer }: { answer: Schedule }): ReactNode {
  const { headline, items, total, basis, caveats, stagger } = answer;
  if (!hasPeriodics(answer)) return <CardNote>{headline}.</CardNote>;
  return (
    <>
      <div className="border-divider flex flex-col gap-3 border-t p-4">
        <p aria-live="polite" className="text-lg leading-snug font-semibold">
          {headline}
        </p>
        <CaveatList caveats={caveats} />
        {total > 0 && (
          <div>
            {basis !== null && <ScheduleLanes answer={answer} />}
            <DueRunTable answer={answer} />
          </div>
        )}
        <p className="text-muted text-xs empty:hidden">
          {total > items.length && `Only the first ${count(items.length, 'run')} are drawn. `}
          {basis}
        </p>
        {stagger && (
          <p>
            <strong className="font-semibold">These crons collide.</strong> {stagger.summary}
          </p>
        )}
      </div>
      <Periodics answer={answer} />
    </>
  );
}

const SPANS = [
  [null, 'Day'],
  ['week', 'Week'],
] as const;

export function ScheduleCard({ state }: { state: AnswerState<Schedule> }): ReactNode {
  const [ahead, setAhead] = useQueryState('ahead', parseAsStringLiteral(['week']));
  const answer = state.answer && hasPeriodics(state.answer) ? state.answer : null;
  const capacity = answer?.capacity ?? null;
  const limit = capacity === null ? '' : capacity < 0 ? ', with no limit' : `, at capacity ${capacity}`;
  const spans = SPANS.map(([value, title]) => (
    <button
      key={title}
      type="button"
      className="button"
      aria-pressed={ahead === value}
      onClick={() => void setAhead(value)}
    >
      {title}
    </button>
  ));
  return (
    <Card title="Schedule" note={`What Horologium will start${limit}.`} actions={answer && spans}>
      <CardBody state={state}>{(schedule) => <ScheduleResult answer={schedule} />}</CardBody>
    </Card>
  );
}
