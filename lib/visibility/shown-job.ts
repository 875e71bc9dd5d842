import type { Job, JobProgress } from '@/lib/domain/job';

/** What anyone may know of any job: its place in line and how far it has got. */
interface JobOutline extends JobProgress, Pick<Job, 'id' | 'queue' | 'maxConcurrency'> {
  /** False for another agent's job, which Plank neither runs nor counts. */
  readonly runByPlank: boolean;
}

/** A job that this audience may see. */
export interface VisibleJob
  extends JobOutline, Omit<Job, 'uid' | 'namespace' | 'hidden' | 'tenant' | 'podTimeouts'> {
  readonly visible: true;
}

/** A job that is counted but never named. Its id is opaque, and it has no field that could identify it. */
export interface HiddenJob extends JobOutline {
  readonly visible: false;
}

export type ShownJob = VisibleJob | HiddenJob;

export const isVisibleJob = (job: ShownJob): job is VisibleJob => job.visible;

// Both are written out, since V8 gives every object that is spread and then added to a layout of its own, which is slow.

export const asVisible = (job: Job): VisibleJob => ({
  visible: true,
  runByPlank: job.agent === 'kubernetes',
  id: job.id,
  queue: job.queue,
  state: job.state,
  createdAt: job.createdAt,
  startedAt: job.startedAt,
  completedAt: job.completedAt,
  maxConcurrency: job.maxConcurrency,
  name: job.name,
  type: job.type,
  agent: job.agent,
  cluster: job.cluster,
  description: job.description,
  url: job.url,
  buildId: job.buildId,
  refs: job.refs,
  rehearsal: job.rehearsal,
  report: job.report,
  context: job.context,
  createdByTide: job.createdByTide,
  timeoutMs: job.timeoutMs,
  podRunningTimeoutMs: job.podRunningTimeoutMs,
});

export const asHidden = (job: Job, id: string): HiddenJob => ({
  visible: false,
  runByPlank: job.agent === 'kubernetes',
  id,
  queue: job.queue,
  state: job.state,
  createdAt: job.createdAt,
  startedAt: job.startedAt,
  completedAt: job.completedAt,
  maxConcurrency: job.maxConcurrency,
});
