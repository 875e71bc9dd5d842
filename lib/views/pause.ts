import { ApiError } from '@/lib/api/api-error';
import type { PauseDeadline } from '@/lib/api/history';
import { type TimeSpec, resolveFutureTime } from '@/lib/api/parse-time';
import type { LineLink } from '@/lib/api/rows';
import { DAY, toTimestamp } from '@/lib/domain/time';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { aboutLine, findLine } from './parts/find-line';
import { noForecast, rangeFrom } from './parts/forecast-fields';

const FURTHEST_DAYS = 365;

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
  const deadline = prow.source.stale ? null : await prow.forecasts.pauseDeadline(line, idleAt);
  return {
    ...contextOf(prow),
    ...aboutLine(ref),
    maintenanceAt: toTimestamp(idleAt),
    closed: line.state === 'paused' || line.state === 'undefined',
    pauseBy: deadline?.kind === 'forecast' ? toTimestamp(deadline.pauseBy) : null,
    idleBy: deadline?.kind === 'too-late' ? rangeFrom(prow.now, deadline.idleBy) : null,
    noForecast: !deadline
      ? noForecast('stale')
      : deadline.kind === 'none'
        ? noForecast(deadline.why, deadline.cause)
        : null,
  };
}
