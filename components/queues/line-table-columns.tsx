import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { PAUSE_CAVEAT, lineName } from '@/lib/api/format';
import { idleRange, mayBeIdleLater } from '@/lib/api/idle-text';
import type { Filters } from '@/lib/api/parameters';
import { linePath } from '@/lib/api/paths';
import type { LineRow, Range } from '@/lib/api/rows';
import { usePageState } from '../data/page-state';
import { spanFrom } from '../jobs/forecast-time';
import { JobCount } from '../jobs/job-count';
import { type Column, EmptyCell } from '../ui/data-table';
import { Link } from '../ui/links';
import { Elapsed, Time } from '../ui/time';
import { FreeLeases } from './lease-pools';
import { CapacityNotInForce, QueueBadge, SlotMeter } from './queue-parts';
import { SlotUseText } from './slot-use';

export const keyOfLine = ({ key }: LineRow): string => key;

const filtersOf = ({ kind, name }: LineRow): Filters | null => (name === null ? null : { [kind]: name });

/** A hidden job's limit has no page, and so no link. */
function LineName({ line, showKind }: { line: LineRow; showKind: boolean }): ReactNode {
  const { kind, name } = line;
  return (
    <>
      {name === null ? (
        <span className="text-muted font-medium">
          <EyeOff aria-hidden className="mr-1 inline size-3.5 align-[-2px]" />
          {lineName(line)}
        </span>
      ) : (
        <Link href={linePath({ kind, name })} className="name-link">
          {name}
        </Link>
      )}{' '}
      {showKind && kind === 'job' && (
        <span title="The job's own max_concurrency" className="text-muted ml-1 text-xs whitespace-nowrap">
          job limit
        </span>
      )}{' '}
      <span className="block text-xs empty:hidden">
        <SlotUseText use={line.slotUse} />
      </span>
    </>
  );
}

function Slots({ line }: { line: LineRow }): ReactNode {
  const { capacity, capacityNotInForce, leases } = line;
  const { past } = usePageState();
  if (capacity === null && capacityNotInForce === null) return <EmptyCell />;
  return (
    <span className="flex flex-wrap items-center gap-x-1.5 gap-y-1 whitespace-nowrap">
      <span className="text-muted lg:min-w-10">
        {capacity !== null && (capacity < 0 ? 'no limit' : `of ${capacity.toLocaleString('en-US')}`)}
      </span>{' '}
      <SlotMeter queue={line} />
      <CapacityNotInForce queue={line} />
      {leases && !past && <FreeLeases pools={leases} />}
    </span>
  );
}

/** A dash means that there are no such jobs, which must not look like having no forecast for them. */
function LineForecast({ range, jobs, now }: { range: Range | null; jobs: number; now: string }): ReactNode {
  if (!range) return jobs > 0 ? <span className="text-muted">no forecast</span> : <EmptyCell />;
  return (
    <>
      <span className="text-muted text-xs">about</span>{' '}
      <Time time={range.p50} note={`Eight times in ten, it takes ${spanFrom(now, range)}`} />
    </>
  );
}

type ColumnName = 'name' | 'state' | 'running' | 'slots' | 'waiting' | 'oldest' | 'emptyBy' | 'idleBy';

/** Every column that a table of queues and jobs' limits can have. */
export function lineTableColumns(now: string, rows: readonly LineRow[]): Record<ColumnName, Column<LineRow>> {
  const kinds = new Set(rows.map(({ kind }) => kind));
  return {
    name: {
      title: kinds.size > 1 ? 'Name' : kinds.has('job') ? 'Job limit' : 'Queue',
      phone: 'heading',
      sort: { key: 'name', direction: 'ascending' },
      cell: (line) => <LineName line={line} showKind={kinds.size > 1} />,
    },
    state: {
      title: 'State',
      width: 'w-28',
      phone: 'badge',
      sort: { key: 'state', direction: 'descending' },
      cell: (line) => <QueueBadge queue={line} />,
    },
    running: {
      title: 'Running',
      width: 'w-22',
      numeric: true,
      sort: { key: 'running', direction: 'descending' },
      cell: (line) => <JobCount amount={line.running} state="running" filters={filtersOf(line)} />,
    },
    slots: {
      title: 'Slots',
      width: 'w-35',
      phone: 'inline',
      sort: { key: 'capacity', direction: 'descending' },
      cell: (line) => <Slots line={line} />,
    },
    waiting: {
      title: 'Waiting',
      width: 'w-22',
      numeric: true,
      sort: { key: 'waiting', direction: 'descending' },
      cell: (line) => <JobCount amount={line.waiting} state="waiting" filters={filtersOf(line)} />,
    },
    oldest: {
      title: 'Oldest',
      width: 'w-22',
      numeric: true,
      help: 'The longest wait',
      sort: { key: 'oldest', direction: 'descending' },
      cell: ({ oldestWaitingSince: since }) =>
        since ? <Elapsed since={since} until={now} /> : <EmptyCell />,
    },
    emptyBy: {
      title: 'Clears',
      width: 'w-29',
      help: 'When the last job that waits now has started',
      cell: ({ emptyBy, waiting }) => <LineForecast range={emptyBy} jobs={waiting} now={now} />,
    },
    idleBy: {
      title: kinds.size === 1 && kinds.has('job') ? 'Idle if stopped' : 'Idle if paused',
      width: 'w-32',
      help: "When the jobs that run now have all ended. A job's limit has no pause, so its waiting runs count too",
      cell: (line) =>
        line.idleBy && mayBeIdleLater(line, now) ? (
          <span title={`The jobs that run now end in ${spanFrom(now, line.idleBy)}. ${PAUSE_CAVEAT}`}>
            <Time time={line.idleBy.p50} /> <span className="text-muted text-xs">or later</span>
          </span>
        ) : (
          <LineForecast
            range={idleRange(line)}
            jobs={line.running + (line.kind === 'job' ? line.waiting : 0)}
            now={now}
          />
        ),
    },
  };
}
