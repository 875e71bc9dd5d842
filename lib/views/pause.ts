import { ApiError } from '@/lib/api/api-error';
import type { PauseDeadline } from '@/lib/api/history';
import { type TimeSpec, resolveFutureTime } from '@/lib/api/parse-time';
import type { LineLink } from '@/lib/api/rows';
import { DAY, formatDuration, toTimestamp } from '@/lib/domain/time';
import type { ScheduleDoubts } from '@/lib/visibility/pause-schedule';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { aboutLine, findLine } from './parts/find-line';
import { noForecast, rangeFrom } from './parts/forecast-fields';

const FURTHEST_DAYS = 365;

function caveatsOf({ config }: VisibleProw, { unscheduledMs, hasNewPeriodic }: ScheduleDoubts): string[] {
  const hint = config.jobTree === 'absent' ? ' Give it --job-config-path or --release-repo.' : '';
  return [
    unscheduledMs !== null &&
      `A periodic of this queue has run for ${formatDuration(unscheduledMs)}, and Berth does not know its schedule. If it is due before the pause, it may run into the maintenance.${hint}`,
    hasNewPeriodic &&
      "A periodic with no run on record is due before the pause. If it runs longer than the queue's other jobs, pause earlier.",
  ].filter((caveat) => caveat !== false);
}

/** By when to pause a line for it to be idle at the time of some maintenance. */
export async function pauseView(
  prow: VisibleProw,
  ref: LineLink,
  maintenance: TimeSpec,
): Promise<PauseDeadline> {
  const line = findLine(prow, ref);
  const idleAt = resolveFutureTime(maintenance, prow.now);
  if (idleAt <= prow.now || idleAt > prow.now + FURTHEST_DAYS * DAY) {
    const rule = `after ${toTimestamp(prow.now)}, and within ${FURTHEST_DAYS} days of it`;
    throw new ApiError('bad-request', `maintenance must be ${rule}.`);
  }
  const closed = line.state === 'paused' || line.state === 'undefined';
  const deadline = prow.source.stale ? null : await prow.forecasts.pauseDeadline(line, idleAt);
  return {
    ...contextOf(prow),
    ...aboutLine(ref),
    maintenanceAt: toTimestamp(idleAt),
    closed,
    pauseBy: deadline?.kind === 'forecast' ? toTimestamp(deadline.pauseBy) : null,
    idleBy: deadline?.kind === 'too-late' ? rangeFrom(prow.now, deadline.idleBy) : null,
    noForecast: !deadline
      ? noForecast('stale')
      : deadline.kind === 'none'
        ? noForecast(deadline.why, deadline.cause)
        : null,
    caveats:
      !closed && deadline?.kind === 'forecast' && deadline.doubts ? caveatsOf(prow, deadline.doubts) : [],
  };
}
