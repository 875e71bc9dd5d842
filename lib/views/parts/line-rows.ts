import type { LimitRow, LineRow } from '@/lib/api/rows';
import { slotUseOf } from '@/lib/diagnosis/slot-use';
import { CONFIG_RELOAD } from '@/lib/domain/limits';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { lastChangeOf } from './change-rows';
import { doubtAbout, forecastFrom, rangeFrom } from './forecast-fields';
import { leasePools } from './lease-pools';
import { maybeTimestamp } from './units';

type RowOf<Line extends ShownLine> = LineRow & Pick<Line, 'name'>;

/** Rows for some lines, once their forecasts are in or have been waited for long enough. */
export async function lineRows<Line extends ShownLine>(
  prow: VisibleProw,
  lines: readonly Line[],
): Promise<RowOf<Line>[]> {
  await prow.forecasts.load([], lines);
  return lines.map((line) => lineRow(prow, line));
}

export const asLimitRow = (row: LineRow): LimitRow => ({
  job: row.name,
  limit: Math.max(0, row.capacity ?? 0),
  ...row,
});

/** Whether a periodic is due, and may find a slot, before Plank has loaded a pause that is merged now. */
function isPeriodicDue(prow: VisibleProw, line: ShownLine): boolean {
  const { kind, name, state, freeSlots } = line;
  if (kind !== 'queue' || name === null || state === 'paused' || state === 'undefined') return false;
  const window = { from: prow.now, to: prow.now + CONFIG_RELOAD };
  const mayEnd = (job: ShownJob): boolean => {
    const finish = prow.forecasts.finishOf(job);
    return finish?.kind === 'forecast' && finish.p10 < window.to;
  };
  return prow.config.plans.hasRunDue(name, window) && (freeSlots !== 0 || line.running().some(mayEnd));
}

function lineRow<Line extends ShownLine>(prow: VisibleProw, line: Line): RowOf<Line> {
  const { kind, key, name, capacity, state, freeSlots } = line;
  const { stale, partial } = prow.source;
  const queue = kind === 'queue' ? name : null;
  const halted = stale || prow.plank.alive === false;
  const { nextStart, emptyBy, idleBy, allEndedBy, score } =
    (halted ? undefined : prow.forecasts.ofLine(line)) ?? {};
  // A job that Berth cannot see may hold the slot that looks free.
  const [first] = partial && freeSlots !== 0 ? line.waiting() : [];
  const startsKnown = !first || !doubtAbout(prow, first);
  return {
    kind,
    key,
    name,
    capacity,
    capacityNotInForce: queue === null ? null : prow.config.capacityNotInForce(queue),
    state,
    running: line.runningCount,
    waiting: line.waitingCount,
    freeSlots,
    slotUse: slotUseOf(prow, line),
    leases: queue === null ? null : leasePools(prow, queue),
    admitsNow: prow.admitsNewJob(line) && !halted && !partial && !prow.limitsInDoubt,
    definedAt: prow.config.definitionOf(queue),
    lastChange: lastChangeOf(prow, queue),
    oldestWaitingSince: maybeTimestamp(line.oldestWaitingSince),
    nextStart: nextStart && startsKnown && line.waitingCount > 0 ? forecastFrom(prow.now, nextStart) : null,
    emptyBy: emptyBy && startsKnown && line.waitingCount > 0 ? rangeFrom(prow.now, emptyBy) : null,
    idleBy: idleBy && line.runningCount > 0 ? rangeFrom(prow.now, idleBy) : null,
    allEndedBy:
      allEndedBy && startsKnown && line.runningCount + line.waitingCount > 0
        ? rangeFrom(prow.now, allEndedBy)
        : null,
    periodicDue: Boolean(idleBy) && line.runningCount > 0 && isPeriodicDue(prow, line),
    score: score ?? null,
  };
}
