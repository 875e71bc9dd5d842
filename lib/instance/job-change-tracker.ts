import type { Transition } from '@/lib/admission/lines';
import { type Evidence, STALL_AFTER, endedRecently, isUnfinishedAbort } from '@/lib/admission/stall';
import { type Job, isActive, isRunning, isTriggered } from '@/lib/domain/job';

/**
 * Remembers what has changed in the last two minutes, so that a slot that has just freed is not taken for a stall.
 * Some changes leave no timestamp on the ProwJob, and those are dated by when Berth saw them.
 */
export class JobChangeTracker {
  /** By uid. */
  private readonly ended = new Map<string, Job>();
  /** When each job was seen to leave `scheduling`, by id. */
  private readonly triggeredAt = new Map<string, number>();
  private watchedSince: number | undefined;

  /** Takes in the first list, whose jobs Berth did not see change. */
  begin(jobs: readonly Job[], now: number): void {
    this.watchedSince = now;
    for (const job of jobs) if (endedRecently(job, now)) this.ended.set(job.uid, job);
  }

  observe({ before, after }: Transition, now: number): void {
    const sameJob = before !== null && before.uid === after?.uid;
    if (after && sameJob && isTriggered(after) && !isTriggered(before)) this.triggeredAt.set(after.id, now);
    // An abandoned job keeps its old completion time when someone finally changes its state.
    const stamped =
      after && !isActive(after) && after.completedAt !== null && !(sameJob && before.completedAt);
    // A slot frees at the abort, and not when Plank later stamps it.
    const freedEarlier = sameJob && isUnfinishedAbort(before);
    if (stamped && !freedEarlier && endedRecently(after, now)) this.ended.set(after.uid, after);
    if (after && !sameJob && isUnfinishedAbort(after))
      this.ended.set(after.uid, { ...after, completedAt: now });

    const counted = before !== null && (isRunning(before) || isTriggered(before));
    const accountedFor = sameJob && (stamped || (isActive(after) && after.queue === before.queue));
    if (!counted || accountedFor) return;
    // The job stopped counting with no time of its own, so it is remembered as if it was aborted now.
    const startedAt = isRunning(before) ? (before.startedAt ?? before.createdAt) : null;
    this.ended.set(before.uid, { ...before, state: 'aborted', startedAt, completedAt: now });
  }

  evidence(now: number): Omit<Evidence, 'complete'> {
    const { watchedSince = now } = this;
    for (const [uid, { completedAt }] of this.ended) {
      if (now - (completedAt ?? watchedSince) >= STALL_AFTER) this.ended.delete(uid);
    }
    for (const [id, at] of this.triggeredAt) if (now - at >= STALL_AFTER) this.triggeredAt.delete(id);
    return { ended: [...this.ended.values()], justTriggered: new Set(this.triggeredAt.keys()), watchedSince };
  }
}
