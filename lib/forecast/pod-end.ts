import type { Job } from '@/lib/domain/job';
import { PLANK_RECHECK, heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { RunModel } from './run-model';
import { type PodEnd, runsOf } from './run-times';

/** After this long in one of these steps, a job is stuck in it. */
export const STUCK_AFTER: Readonly<Record<PodEnd['kind'], number>> = {
  'given-up': 2 * MINUTE,
  finished: 2 * MINUTE,
  lost: 2 * MINUTE,
  uploading: 15 * MINUTE,
  restarted: Infinity,
};

const USUAL_UPLOAD = 2 * MINUTE;
const NO_RUNS = runsOf([]);

/** For a job whose pod is about to end it. This takes the place of its usual run time. */
export function endingModel(job: Job, { kind, at }: PodEnd, now: number): RunModel {
  const earliest = Math.max(at, now) - heldSince(job);
  // The longer a step has taken already, the longer it may go on.
  const spread = Math.max(kind === 'uploading' ? USUAL_UPLOAD : PLANK_RECHECK, now - at);
  const draw = (fraction: number): number => earliest + fraction * spread;
  return { draw, outlasted: 0, beyondRecord: false, own: NO_RUNS, borrowed: null };
}

/** The model of a run that began `delay` after its job took the slot. */
export const delayedBy = (model: RunModel, delay: number): RunModel => ({
  ...model,
  draw: (fraction) => delay + model.draw(fraction),
});
