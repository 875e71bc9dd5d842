import type { ReactNode } from 'react';
import type { Pool } from '@/lib/api/answers';
import { QUEUE_STATE_LABELS } from '@/lib/api/format';
import type { LineRow } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { usePageState } from '../data/page-state';
import { Badge } from '../ui/badge';
import { lineColor } from '../ui/status-color';
import { heldUpSlots } from './slot-use';

/** With more slots than this, the meter is one bar instead of a square for each. */
const MAX_SQUARES = 6;

export function QueueBadge({ queue }: { queue: LineRow }): ReactNode {
  if (usePageState().noRecord) return <Badge color="status-neutral">No record</Badge>;
  return <Badge color={lineColor(queue)}>{QUEUE_STATE_LABELS[queue.state]}</Badge>;
}

export function SlotMeter({ queue: { running, freeSlots, slotUse } }: { queue: LineRow }): ReactNode {
  const { noRecord } = usePageState();
  if (freeSlots === null || noRecord) return null;
  const slots = running + freeSlots;
  const heldUp = heldUpSlots(slotUse);
  if (slots > MAX_SQUARES) {
    return (
      <span aria-hidden className="border-running inline-flex h-2.5 w-17.5 rounded-xs border">
        <span className="bg-running" style={{ width: `${(100 * (running - heldUp)) / slots}%` }} />
        <span className="bg-wrong" style={{ width: `${(100 * heldUp) / slots}%` }} />
      </span>
    );
  }
  return (
    <span aria-hidden className="inline-flex gap-0.5">
      {Array.from({ length: slots }, (_, slot) => (
        <span
          key={slot}
          className={`size-2.5 rounded-xs border ${slot >= running ? 'border-running' : slot < running - heldUp ? 'border-running bg-running' : 'border-wrong bg-wrong'}`}
        />
      ))}
    </span>
  );
}

/** Goes beside a capacity when the config on disk has another, which Plank has not taken up. */
export function CapacityNotInForce({ queue: { capacityNotInForce } }: { queue: LineRow }): ReactNode {
  if (capacityNotInForce === null) return null;
  return (
    <Badge color="status-warning" title="The config on disk says this, but Plank has rejected that config.">
      {capacityNotInForce < 0 ? '“No limit”' : capacityNotInForce} is not in force
    </Badge>
  );
}

export function PoolList({ pools }: { pools: readonly Pool[] }): ReactNode {
  return pools.map(({ name, size, basis }) => (
    <span key={name} title={`Judging by ${basis}`} className="block">
      {count(size, 'lease')} in {name}
    </span>
  ));
}
