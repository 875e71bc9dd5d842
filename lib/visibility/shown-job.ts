import type { Job, JobProgress } from '@/lib/domain/job';

/** What anyone may know of any job: its place in line and how far it has got. */
interface JobOutline extends JobProgress, Pick<Job, 'id' | 'queue' | 'maxConcurrency'> {
  /** False for another agent's job, which Plank neither runs nor counts. */
  readonly runByPlank: boolean;
}

/** A job that this audience may see. */
export interface VisibleJob extends JobOutline, Omit<Job, 'uid' | 'namespace' | 'hidden' | 'tenant'> {
  readonly visible: true;
}

/** A job that is counted but never named. Its id is opaque, and it has no field that could identify it. */
export interface HiddenJob extends JobOutline {
  readonly visible: false;
}

export type ShownJob = VisibleJob | HiddenJob;

export const isVisibleJob = (job: ShownJob): job is VisibleJob => job.visible;
