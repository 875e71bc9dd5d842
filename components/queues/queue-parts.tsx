import type { ReactNode } from 'react';
import type { Pool } from '@/lib/api/answers';
import { QUEUE_STATE_LABELS, slotsInUse } from '@/lib/api/format';
import { queuePath } from '@/lib/api/paths';
import type { QueueRow } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { useTense } from '../data/page-state';
import { ForecastRange } from '../jobs/job-parts';
import { Badge } from '../ui/badge';
import { EmptyCell, type Column } from '../ui/data-table';
import { Link } from '../ui/links';
import { Elapsed } from '../ui/time';
import { lineColor } from '../ui/status-color';

/** With more slots than this, the meter is one bar instead of a square for each. */
const MAX_SQUARES = 8;

export function QueueBadge({ queue }: { queue: QueueRow }): ReactNode {
  return <Badge color={lineColor(queue)}>{QUEUE_STATE_LABELS[queue.state]}</Badge>;
}

export function SlotMeter({ queue: { running, freeSlots } }: { queue: QueueRow }): ReactNode {
  if (freeSlots === null) return null;
  const slots = running + freeSlots;
  if (slots > MAX_SQUARES) {
    return (
      <span aria-hidden className="border-running inline-block h-2.5 w-23 rounded-xs border">
        <span className="bg-running block h-full" style={{ width: `${(100 * running) / slots}%` }} />
      </span>
    );
  }
  return (
    <span aria-hidden className="inline-flex gap-0.5">
      {Array.from({ length: slots }, (_, slot) => (
        <span
          key={slot}
          className={`border-running size-2.5 rounded-xs border ${slot < running ? 'bg-running' : ''}`}
        />
      ))}
    </span>
  );
}

/** Goes beside a capacity when the config on disk has another, which Plank has not taken up. */
export function CapacityNotInForce({ queue: { capacityNotInForce } }: { queue: QueueRow }): ReactNode {
  if (capacityNotInForce === null) return null;
  return (
    <Badge color="status-warning" title="The config on disk says this, but Plank has rejected that config.">
      {capacityNotInForce < 0 ? '“No limit”' : capacityNotInForce} is not in force
    </Badge>
  );
}

/** When the queue's next job should start. It renders `fallback` where nobody can say. */
export function NextStart({
  queue,
  now,
  fallback,
}: {
  queue: QueueRow;
  now: string;
  fallback: ReactNode;
}): ReactNode {
  const tense = useTense();
  if (queue.nextStart) return <ForecastRange forecast={queue.nextStart} now={now} />;
  return queue.admitsNow ? tense('slot free', 'slot was free') : fallback;
}

export function PoolList({ pools }: { pools: readonly Pool[] }): ReactNode {
  return pools.map(({ name, size, basis }) => (
    <span key={name} title={`Judging by ${basis}`} className="block">
      {count(size, 'lease')} in {name}
    </span>
  ));
}

export const nameOf = ({ name }: QueueRow): string => name;

type ColumnName = 'name' | 'state' | 'slots' | 'waiting' | 'oldest' | 'nextStart';

export function queueColumns(now: string): Record<ColumnName, Column<QueueRow>> {
  return {
    name: {
      title: 'Queue',
      phone: 'inline',
      cell: ({ name }) => (
        <Link href={queuePath(name)} className="name-link">
          {name}
        </Link>
      ),
    },
    state: { title: 'State', width: 'w-32', phone: 'inline', cell: (queue) => <QueueBadge queue={queue} /> },
    slots: {
      title: 'Slots',
      width: 'w-64',
      phone: 'own-row',
      cell: (queue) => (
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1 whitespace-nowrap">
          <span className="lg:min-w-29">{slotsInUse(queue)}</span>
          <SlotMeter queue={queue} />
          <CapacityNotInForce queue={queue} />
        </span>
      ),
    },
    waiting: {
      title: 'Waiting',
      width: 'w-22',
      numeric: true,
      cell: ({ waiting }) => (
        <span className={waiting > 0 ? 'font-semibold' : 'text-muted'}>
          {waiting.toLocaleString('en-US')}
        </span>
      ),
    },
    oldest: {
      title: 'Oldest',
      width: 'w-24',
      numeric: true,
      cell: ({ oldestWaitingSince: since }) =>
        since ? <Elapsed since={since} until={now} /> : <EmptyCell />,
    },
    nextStart: {
      title: 'Next start',
      width: 'w-40',
      cell: (queue) => <NextStart queue={queue} now={now} fallback={<EmptyCell />} />,
    },
  };
}
