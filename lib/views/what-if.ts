import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { ReplayPoint, WhatIf } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { SECOND } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { noForecast } from './parts/forecast-fields';
import { jobRef } from './parts/job-rows';
import { aboutLine, findLine } from './parts/find-line';
import { poolCeilingOf } from './parts/pool-ceiling';
import { capacityYaml, jobLimitYaml } from './plan-edits';
import { asCapacity, replayView } from './replay';
import { pointOf } from './replay-point';
import { trafficOf } from './replay-traffic';
import { curveCapacities } from './size-search';

const MOST_STARTERS = 10;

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
  return {
    ...replay,
    capacity,
    notes: [...replay.notes, ...(isCapped ? [capped] : [])],
    caveats: [...replay.caveats, ...pools.caveats, ...(withoutLease > 0 ? [noLease] : [])],
    currentCapacity: line.capacity,
    waiting: line.waitingCount,
    wouldStart: wouldStart.slice(0, Math.min(starting, MOST_STARTERS)).map(jobRef),
    wouldStartTotal: starting,
    wouldStartComplete: complete,
    drainSeconds:
      drain && !whyNot
        ? { p10: inWholeSeconds(drain.p10), p50: inWholeSeconds(drain.p50), p90: inWholeSeconds(drain.p90) }
        : null,
    noDrain: whyNot && noForecast(whyNot),
    curve,
    yaml:
      ref.kind === 'queue' ? capacityYaml(ref.name, capacity) : jobLimitYaml(ref.name, Math.max(0, capacity)),
    definedAt: prow.config.definitionOf(aboutLine(ref).queue),
  };
}
