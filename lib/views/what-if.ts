import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { pullName } from '@/lib/api/format';
import type { ReplayPoint, WhatIf } from '@/lib/api/history';
import type { Edit, LineLink } from '@/lib/api/rows';
import { SECOND } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { noForecast } from './parts/forecast-fields';
import { jobRef, pullsOf } from './parts/job-rows';
import { findLine } from './parts/find-line';
import { poolCeilingOf } from './parts/pool-ceiling';
import { capacityEdit, jobLimitEdits } from './plan-edits';
import { asCapacity, replayView } from './replay';
import { pointOf } from './replay-point';
import { trafficOf } from './replay-traffic';
import { curveCapacities } from './size-search';

const MOST_STARTERS = 10;
const NEW_RUNS_ONLY =
  'Only new or retriggered runs get a new max_concurrency. The runs that wait keep the one that they were created with.';

function starterOf(job: ShownJob): WhatIf['wouldStart'][number] {
  const [pull, another] = job.visible ? pullsOf(job) : [];
  return { ...jobRef(job), pull: pull && !another ? pullName(pull) : null };
}

/** From 1 to well past what the line has or has used. */
async function curveOf(prow: VisibleProw, line: NamedLine, ceiling: number): Promise<ReplayPoint[]> {
  const { replayAt, peakRunning } = await trafficOf(prow, line);
  const reach = Math.max(2 * (line.capacity ?? 0), peakRunning + 2);
  const points: ReplayPoint[] = [];
  for (const capacity of curveCapacities(reach, [line.capacity])) {
    points.push(pointOf(replayAt(Math.min(capacity, ceiling)), capacity));
    await yieldToEventLoop();
  }
  return points;
}

export async function whatIfView(prow: VisibleProw, ref: LineLink, given: number): Promise<WhatIf> {
  const capacity = asCapacity(ref, given);
  const line = findLine(prow, ref);
  const pools = poolCeilingOf(prow, line, capacity);
  const usable = (capacity < 0 ? Infinity : capacity) > pools.capacity ? pools.capacity : capacity;
  const { wouldStart, wouldStartTotal, drain, whyNoDrain, complete } = prow.forecasts.whatIf(line, usable);
  const plankIsDown = prow.plank.alive === false;
  const starting = plankIsDown ? 0 : Math.min(wouldStartTotal, pools.freeNow);
  const whyNot = prow.source.stale ? 'stale' : plankIsDown ? 'plank-down' : whyNoDrain;
  const replay = await replayView(prow, ref, usable, pools.capacity < Infinity);
  const withoutLease = plankIsDown ? 0 : wouldStartTotal - starting;
  const noLease = `${count(withoutLease, 'more job')} would take a slot but find no free lease, and ${withoutLease === 1 ? 'is' : 'are'} not counted as starting.`;
  const inWholeSeconds = (ms: number): number => Math.max(0, Math.round(ms / SECOND));
  const curve = await curveOf(prow, line, pools.capacity);
  const isCapped = curve.some((point) => point.capacity > pools.capacity);
  const capped = `The pool serves no more than capacity ${pools.capacity}, so each higher one has the same figures.`;
  const limit = Math.max(0, capacity);
  const onlyIfRetriggered = ref.kind === 'job' && line.waiting().some((job) => job.maxConcurrency !== limit);
  const edits =
    ref.kind === 'queue'
      ? [capacityEdit(prow, ref.name, capacity, [])]
      : jobLimitEdits(prow, ref.name, limit);
  const { yaml, definedAt } = edits[0] as Edit;
  return {
    ...replay,
    capacity,
    notes: [...replay.notes, ...(isCapped ? [capped] : [])],
    caveats: [
      ...(onlyIfRetriggered ? [NEW_RUNS_ONLY] : []),
      ...replay.caveats,
      ...pools.caveats,
      ...(withoutLease > 0 ? [noLease] : []),
    ],
    currentCapacity: line.capacity,
    waiting: line.waitingCount,
    onlyIfRetriggered,
    wouldStart: wouldStart.slice(0, Math.min(starting, MOST_STARTERS)).map(starterOf),
    wouldStartTotal: starting,
    wouldStartComplete: complete,
    drainSeconds:
      drain && !whyNot
        ? { p10: inWholeSeconds(drain.p10), p50: inWholeSeconds(drain.p50), p90: inWholeSeconds(drain.p90) }
        : null,
    noDrain: whyNot && noForecast(whyNot),
    curve,
    edits,
    yaml,
    definedAt,
  };
}
