import type { Reason } from '@/lib/domain/reasons';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownVerdict, VisibleProw } from '@/lib/visibility/visible-prow';
import { type Holder, globalHolders } from './slot-holders';
import { slotUseOf } from './slot-use';

/** What running a waiting job again would do to its place in line. */
export type RerunEffect = 'keeps-place-on-retest' | 'loses-place-on-retest' | 'tide-retest' | 'tide-batch';

/** One thing that the person waiting can do, or should know. */
export type Advice =
  | { readonly key: Reason | RerunEffect }
  | { readonly key: 'land-capacity-first' | 'fix-rejected-config' | 'wait-for-turn' }
  | { readonly key: 'overdue-holder' | 'stuck-behind' | 'partial-view' | 'stale-data' }
  | { readonly key: 'plank-down' | 'stuck-holders' | 'limits-in-doubt' }
  | { readonly key: 'limit-dominant-job'; readonly holder: Holder };

/** The forecast must have been loaded, because it knows when waiting will not help. */
export function adviceFor(prow: VisibleProw, verdict: ShownVerdict): Advice[] {
  const { job, reason, blockers } = verdict;
  const hasPlace = blockers.length > 0 && !['abandoned', 'queue-undefined', 'global-limit'].includes(reason);
  const effect = rerunEffectOf(job);
  const applies = effect === 'tide-batch' ? reason !== 'ready' : hasPlace;
  return [mainAdvice(prow, verdict), ...(effect && applies ? [{ key: effect }] : [])];
}

export function rerunEffectOf(job: ShownJob): RerunEffect | null {
  if (!job.visible) return null;
  if (job.type === 'batch') return 'tide-batch';
  if (job.type !== 'presubmit') return null;
  if (job.createdByTide) return 'tide-retest';
  return job.report ? 'keeps-place-on-retest' : 'loses-place-on-retest';
}

function mainAdvice(prow: VisibleProw, { job, reason }: ShownVerdict): Advice {
  if (prow.source.stale) return { key: 'stale-data' };
  if (prow.plank.alive === false && job.runByPlank) return { key: 'plank-down' };
  const atQueueGate = ['queue-undefined', 'queue-paused', 'queue-full', 'behind-older'].includes(reason);
  if (atQueueGate && prow.config.capacityNotInForce(job.queue ?? '') !== null)
    return { key: 'fix-rejected-config' };
  if (reason === 'queue-undefined' && job.visible && job.rehearsal) return { key: 'land-capacity-first' };
  if (reason === 'ready' && prow.limitsInDoubt && !prow.past) return { key: 'limits-in-doubt' };
  if (reason === 'ready' && prow.source.partial) return { key: 'partial-view' };

  const forecast = prow.forecasts.startOf(job);
  const why = forecast?.kind === 'none' ? forecast.why : null;
  // A holder that is overdue only on a clock set past the end of the data is no cause for alarm.
  const overdue = why === 'overdue-holder' && prow.now === prow.knownUntil;
  if (overdue || why === 'stuck-behind' || why === 'stalled') return { key: why };

  const queue = reason === 'queue-full' ? prow.queueOf(job) : undefined;
  if (queue && slotUseOf(prow, queue)?.stuck && prow.pods.watched) return { key: 'stuck-holders' };

  const holder = reason === 'global-limit' ? globalHolders(prow).dominant : null;
  if (holder) return { key: 'limit-dominant-job', holder };
  // The usual advice promises that the job keeps its place, which Tide and a pause may not honour.
  const replaceable = rerunEffectOf(job) === 'tide-retest' && reason === 'queue-full';
  return { key: replaceable ? 'wait-for-turn' : reason };
}
