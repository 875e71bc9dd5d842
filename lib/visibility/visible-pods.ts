import { oncePer } from '@/lib/domain/collections';
import { type ClusterHealth, isContainerError } from '@/lib/domain/pod';
import { heldSince } from '@/lib/domain/run-interval';
import { STUCK_AFTER } from '@/lib/forecast/pod-end';
import type { PodReading } from '@/lib/instance/pod-readings';
import type { Snapshot } from '@/lib/instance/snapshot';
import { clusterTextCheck } from './cluster-text';
import type { Door } from './door';
import type { ShownJob } from './shown-job';

/** A hidden job's pod has a state and times, and no text. */
export interface ShownPod extends PodReading {
  /** True if the job holds its slot without testing, and is not just passing through this state. */
  readonly stuck: boolean;
  /** True if a `detail` was left out because it may name something hidden. */
  readonly withheld: boolean;
}

function isStuck(job: ShownJob, reading: PodReading, now: number): boolean {
  const { state, since, createdAt, timesOutAt, cause, doubt } = reading;
  const lasted = now - (since ?? heldSince(job));
  switch (state) {
    case 'unschedulable':
    case 'image-pull-failing':
      return true;
    case 'starting':
      if (isContainerError(cause)) return true;
      // It has used up half of the time that Plank allows.
      return createdAt !== null && timesOutAt !== null && now >= (createdAt + timesOutAt) / 2;
    case 'uploading':
      return lasted >= STUCK_AFTER.uploading;
    case 'finished':
      return lasted >= STUCK_AFTER.finished;
    case 'missing':
      return lasted >= STUCK_AFTER.lost;
    case 'unknown':
      return doubt === 'node-lost' && lasted >= STUCK_AFTER.lost;
    case 'testing':
      return false;
  }
}

/** The pods of running jobs, and the health of the clusters that they are in. */
export class VisiblePods {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {}

  get watched(): boolean {
    return this.snapshot.live.pods !== null;
  }

  /** The configured clusters. The list does not depend on any job, so it tells nothing of a hidden one. */
  clusterNames(): string[] {
    return this.snapshot.live.pods?.clusterNames() ?? [];
  }

  /** Null if pods are not watched, and in a past. */
  healthOf(cluster: string): ClusterHealth | null {
    return this.snapshot.live.pods?.healthOf(cluster) ?? null;
  }

  /** Null unless pods are watched and Plank runs the job now. */
  of(job: ShownJob): ShownPod | null {
    return this.watched ? this.show(job) : null;
  }

  isStuck(job: ShownJob): boolean {
    return !this.snapshot.live.pods?.isTesting(this.door.original(job)) && Boolean(this.of(job)?.stuck);
  }

  private readonly show = oncePer((job: ShownJob): ShownPod | null => {
    const { snapshot } = this;
    const reading = snapshot.live.pods?.of(this.door.original(job));
    if (!reading) return null;
    const shown = (text: string | null): string | null =>
      job.visible && text !== null && clusterTextCheck(snapshot)(text) ? text : null;
    const detail = shown(reading.detail);
    const { state, since, createdAt, recreated, givesUpAt, timesOutAt, doubt } = reading;
    return {
      state,
      since,
      createdAt,
      recreated,
      givesUpAt,
      timesOutAt,
      doubt,
      cause: shown(reading.cause),
      detail,
      withheld: job.visible && detail !== reading.detail,
      stuck: job.completedAt === null && isStuck(job, reading, snapshot.knownUntil),
    };
  });
}
