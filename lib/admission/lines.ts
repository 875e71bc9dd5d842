import { type Job, byAge, isActive, isPlankJob, isRunning, isTriggered, isWaiting } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import type { Load } from './gates';

/** The active jobs that share one gate, each list oldest first. Members never change: a recount makes new ones. */
export interface Members {
  readonly running: readonly Job[];
  readonly waiting: readonly Job[];
}

/** Every active job of a namespace, sorted into lines. A line with no active job is absent. */
export interface Lines extends Readonly<Record<LineRef['kind'], ReadonlyMap<string, Members>>> {
  readonly namespace: string;
  /** The running jobs that Plank counts, and every waiting job whether Plank counts it or not. */
  readonly all: Members;
  /** The waiting jobs that have no place in any queue. */
  readonly unqueued: readonly Job[];
}

/** One job's change. `before` is null for a new job, and `after` for a removed one. */
export interface Transition {
  readonly before: Job | null;
  readonly after: Job | null;
}

interface EditableMembers extends Members {
  readonly running: Job[];
  readonly waiting: Job[];
}

export const NO_MEMBERS: Members = { running: [], waiting: [] };

export const noLines = (namespace: string): Lines => ({
  namespace,
  queue: new Map(),
  job: new Map(),
  all: NO_MEMBERS,
  unqueued: [],
});

/** Sorts jobs into lines from scratch. */
export function countLines(jobs: readonly Job[], namespace: string): Lines {
  const draft = new LinesDraft(noLines(namespace));
  for (const job of jobs.filter(isActive).sort(byAge)) draft.forEachListOf(job, (list) => list.push(job));
  return draft.finish();
}

/** The lines after some changes. Only the lines that they touch are copied; the others are the same objects. */
export function recountLines(lines: Lines, transitions: readonly Transition[]): Lines {
  const draft = new LinesDraft(lines);
  for (const { before, after } of transitions) {
    if (before) draft.forEachListOf(before, (list) => list.splice(placeIn(list, before), 1));
    if (after) draft.forEachListOf(after, (list) => list.splice(placeIn(list, after), 0, after));
  }
  return draft.finish();
}

const copyOf = ({ running, waiting }: Members): EditableMembers => ({
  running: running.slice(),
  waiting: waiting.slice(),
});

/** Copies each line at its first edit, so that readers of the earlier lines see no change. */
class LinesDraft {
  private readonly edited = {
    queue: new Map<string, EditableMembers>(),
    job: new Map<string, EditableMembers>(),
  };
  private all: EditableMembers | null = null;
  private unqueued: Job[] | null = null;

  constructor(private readonly base: Lines) {}

  /** Calls `edit` with each list in which the job belongs. */
  forEachListOf(job: Job, edit: (list: Job[]) => void): void {
    const { namespace } = this.base;
    const counts = isPlankJob(job, namespace) && (isRunning(job) || isTriggered(job));
    if (!counts && !(isWaiting(job) && job.namespace === namespace)) return;
    const list = isRunning(job) ? 'running' : 'waiting';
    edit((this.all ??= copyOf(this.base.all))[list]);
    if (counts) edit(this.members('job', job.name)[list]);
    if (counts && job.queue !== null) edit(this.members('queue', job.queue)[list]);
    else if (list === 'waiting') edit((this.unqueued ??= this.base.unqueued.slice()));
  }

  finish(): Lines {
    const { base, all, unqueued } = this;
    if (!all) return base;
    const [queue, job] = [this.merged('queue'), this.merged('job')];
    return { namespace: base.namespace, queue, job, all, unqueued: unqueued ?? base.unqueued };
  }

  private members(kind: LineRef['kind'], name: string): EditableMembers {
    let members = this.edited[kind].get(name);
    if (!members) this.edited[kind].set(name, (members = copyOf(this.base[kind].get(name) ?? NO_MEMBERS)));
    return members;
  }

  private merged(kind: LineRef['kind']): ReadonlyMap<string, Members> {
    if (this.edited[kind].size === 0) return this.base[kind];
    const lines = new Map(this.base[kind]);
    for (const [name, members] of this.edited[kind]) {
      if (members.running.length + members.waiting.length > 0) lines.set(name, members);
      else lines.delete(name);
    }
    return lines;
  }
}

/** How many jobs at the start of a sorted list come before some point. */
function countBefore(jobs: readonly Job[], comesBefore: (job: Job) => boolean): number {
  let low = 0;
  let high = jobs.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (comesBefore(jobs[middle] as Job)) low = middle + 1;
    else high = middle;
  }
  return low;
}

const placeIn = (jobs: readonly Job[], job: Job): number =>
  countBefore(jobs, (other) => byAge(other, job) < 0);

export function loadOn(job: Job, { running, waiting }: Members): Load {
  return { running: running.length, older: countBefore(waiting, (other) => other.createdAt < job.createdAt) };
}

/** How many other waiting jobs of the line were created in the same second as this one. */
export function countTiedWith(job: Job, { waiting }: Members, older: number): number {
  if (waiting[older + 1]?.createdAt !== job.createdAt) return 0;
  return countBefore(waiting, (other) => other.createdAt <= job.createdAt) - older - 1;
}
