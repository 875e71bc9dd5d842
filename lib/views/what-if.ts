import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { MAX_CAPACITY, type ReplayPoint, type WhatIf } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { SECOND } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { noForecast } from './parts/forecast-fields';
import { jobRef } from './parts/job-rows';
import { aboutLine, findLine } from './parts/find-line';
import { poolCeilingOf } from './parts/pool-ceiling';
import { yamlText } from './plan-edits';
import { asCapacity, replayPoint, replayView } from './replay';

const CURVE_POINTS = 12;
const MOST_STARTERS = 10;

/** From 1 to well past what the line has or has used, always through its present capacity. */
function curveCapacities(capacity: number, peakRunning: number): number[] {
  const highest = Math.min(MAX_CAPACITY, Math.max(6, 2 * capacity, peakRunning + 2));
  const step = Math.ceil(highest / CURVE_POINTS);
  const steps = Array.from({ length: Math.floor(highest / step) }, (_, index) => (index + 1) * step);
  const own = capacity > 0 && capacity <= highest ? [capacity] : [];
  return [...new Set([...steps, ...own])].sort((a, b) => a - b);
}

async function curveOf(prow: VisibleProw, line: NamedLine, ceiling: number): Promise<ReplayPoint[]> {
  const replayer = await prow.history.replayerOf(line);
  const points: ReplayPoint[] = [];
  for (const capacity of curveCapacities(line.capacity ?? 0, replayer.peakRunning)) {
    points.push({ ...replayPoint(replayer, Math.min(capacity, ceiling)), capacity });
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
  return {
    ...replay,
    capacity,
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
    curve: await curveOf(prow, line, pools.capacity),
    yaml:
      ref.kind === 'queue'
        ? `plank:\n  job_queue_capacities:\n    ${yamlText(ref.name)}: ${capacity}\n`
        : `- name: ${yamlText(ref.name)}\n  max_concurrency: ${Math.max(0, capacity)}\n`,
    definedAt: prow.config.definitionOf(aboutLine(ref).queue),
  };
}
