import { JOB_KEYS, type JobKey } from '@/lib/instance/job-keys';
import type { Snapshot } from '@/lib/instance/snapshot';
import { type Door, OPAQUE_PREFIX, byOpaqueId } from './door';
import type { ShownJob, VisibleJob } from './shown-job';

export { ID_PREFIX_LENGTH, bareLink } from '@/lib/instance/job-keys';

/** Finds jobs in any state. A hidden job is found by its opaque id alone, so that no search confirms a guess. */
export class VisibleSearch {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {}

  /** True if Berth has no job at all. */
  get isEmpty(): boolean {
    return this.snapshot.jobs.size === 0;
  }

  /** By the id that readers see. */
  byId(id: string): ShownJob | undefined {
    const { jobs } = this.snapshot;
    const candidates = [jobs.get(id), ...(id.startsWith(OPAQUE_PREFIX) ? jobs.find(byOpaqueId, id) : [])];
    return candidates.map((job) => job && this.door.show(job)).find((job) => job?.id === id);
  }

  /** The visible jobs under a key of an index, in any letter case and no order. */
  find(index: JobKey, key: string): VisibleJob[] {
    const jobs = this.snapshot.jobs.find(JOB_KEYS[index], key.toLowerCase());
    return jobs.filter(this.door.allows).map(this.door.show) as VisibleJob[];
  }

  /** The lower-case keys of an index that pass a test and have a visible job. */
  keys(index: JobKey, wanted: (key: string) => boolean): string[] {
    const { jobs } = this.snapshot;
    return [...jobs.keys(JOB_KEYS[index])].filter(
      (key) => wanted(key) && jobs.find(JOB_KEYS[index], key).some(this.door.allows),
    );
  }
}
