import { HOUR } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine, NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { stuckAtFront } from './obstacles';
import { type Problem, harmTo } from './problem';

/** A wait this long needs attention in any line. The BerthLongWait alert has the same threshold. */
const LONG_WAIT = 4 * HOUR;
/** A shorter one does if it is this many times the line's usual p90, and at least `UNUSUAL_WAIT`. */
const UNUSUAL_FACTOR = 3;
const UNUSUAL_WAIT = HOUR / 2;
const ENOUGH_WAITS = 10;
/** Only this many jobs at the front of a line are judged in the search for its longest wait. */
const FRONT_OF_LINE = 50;

function aboutLine(
  prow: VisibleProw,
  kind: Problem['kind'],
  line: ShownLine,
): Omit<Problem, 'kind' | 'severity'> {
  return {
    key: `${kind} ${line.kind === 'queue' ? line.name : line.key}`,
    harm: harmTo([line], [], prow.now),
    since: line.oldestWaitingSince,
    lines: [line],
    jobs: [],
  };
}

/** What is wrong with the queue itself, if anything is. */
export function queueProblem(prow: VisibleProw, line: NamedLine): Problem | null {
  const severity = line.waitingCount > 0 ? 'error' : 'info';
  if (line.state === 'paused') {
    const about = aboutLine(prow, 'queue-paused', line);
    // A file can change long after the pause in it began, so a job that has waited since before then dates it.
    const lastStart = prow.history.recordOf(line).lastStartedAt ?? -Infinity;
    const firstWait =
      line.runningCount === 0 && about.since !== null ? Math.max(about.since, lastStart) : null;
    const change = prow.changes.lastOf(line.name);
    const times = [change?.at ?? prow.config.capacityChangedAt(line.name), firstWait].filter(
      (time) => time !== null,
    );
    return {
      ...about,
      kind: 'queue-paused',
      severity,
      line,
      since: change?.exact ? change.at : times.length > 0 ? Math.min(...times) : about.since,
    };
  }
  if (line.state === 'undefined') {
    const jobs = line.waiting();
    const rehearsalsOnly = jobs.length > 0 && jobs.every((job) => job.visible && job.rehearsal);
    return {
      ...aboutLine(prow, 'queue-undefined', line),
      kind: 'queue-undefined',
      severity,
      line,
      jobs,
      rehearsalsOnly,
    };
  }
  return line.state === 'over-capacity' ? overCapacity(prow, line) : idleSlots(prow, line);
}

export function overCapacity(prow: VisibleProw, line: ShownLine): Problem | null {
  // A job's limit is in its runs, and so is never in doubt.
  if (line.state !== 'over-capacity' || (line.kind === 'queue' && prow.limitsInDoubt)) return null;
  const about = aboutLine(prow, 'over-capacity', line);
  const since = prow.history.recordOf(line).lastStartedAt;
  return { ...about, kind: 'over-capacity', severity: 'warning', line, jobs: line.running(), since };
}

function idleSlots(prow: VisibleProw, line: NamedLine): Problem | null {
  const stuck = stuckAtFront(prow, line).filter(({ reason }) => reason !== 'stalled');
  if (stuck.length === 0) return null;
  const heldUp = line.waiting().filter((job) => prow.verdictOf(job)?.reason === 'behind-older');
  if (!heldUp[0]) return null;
  return {
    ...aboutLine(prow, 'idle-slots', line),
    kind: 'idle-slots',
    severity: 'warning',
    harm: harmTo([], heldUp, prow.now),
    since: heldUp[0].createdAt,
    line,
    stuck,
    jobs: stuck.map(({ job }) => job),
  };
}

/** The job that has waited longest for this line's own limit, and not for something else. */
export function oldestHeldBack(prow: VisibleProw, line: ShownLine): ShownJob | undefined {
  const ownReasons = line.kind === 'queue' ? ['queue-full', 'behind-older'] : ['job-limit'];
  return line
    .waiting()
    .slice(0, FRONT_OF_LINE)
    .find((job) => ownReasons.includes(prow.verdictOf(job)?.reason ?? ''));
}

/** A line that works as it should, but in which a job has waited very long, or far longer than is usual there. */
export function longWait(prow: VisibleProw, line: ShownLine): Problem | null {
  const { knownUntil } = prow;
  if (prow.source.stale || knownUntil - (line.oldestWaitingSince ?? knownUntil) < UNUSUAL_WAIT) return null;
  const oldest = oldestHeldBack(prow, line);
  if (!oldest) return null;
  const { waits } = prow.history.recordOf(line);
  const usualMs = waits && waits.samples >= ENOUGH_WAITS ? waits.p90 : null;
  const tolerated = Math.min(LONG_WAIT, Math.max(UNUSUAL_WAIT, UNUSUAL_FACTOR * (usualMs ?? Infinity)));
  if (knownUntil - oldest.createdAt <= tolerated) return null;
  const about = aboutLine(prow, 'long-wait', line);
  // The page of the queue that a limited job waits in should tell of it too.
  const lines = line.kind === 'job' ? [line, ...[prow.queueOf(oldest) ?? []].flat()] : [line];
  return {
    ...about,
    kind: 'long-wait',
    severity: 'warning',
    line,
    lines,
    usualMs,
    since: oldest.createdAt,
    jobs: [oldest],
  };
}
