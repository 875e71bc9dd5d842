import type { Admission, Verdict } from '@/lib/admission/admit';
import type { LineStatus } from '@/lib/admission/line-status';
import { lazy, oncePer } from '@/lib/domain/collections';
import { type Job, byAge, isPlankJob, isTriggered } from '@/lib/domain/job';
import { type LineRef, jobLine, lineKey, queueLine } from '@/lib/domain/line';

/** Waiting jobs whose starts depend on one another, and on no other waiting job. */
export interface Group {
  /** Stays the same as jobs come and go. It may hold a hidden job's name. */
  readonly key: string;
  readonly lines: readonly LineStatus[];
  /** Oldest first. */
  readonly verdicts: () => readonly Verdict[];
  /** The running jobs that count against any of them. */
  readonly holders: readonly Job[];
  readonly queues: readonly string[];
}

/** Whether Plank's gates apply to the job, and it counts against later ones. */
export const isInLine = ({ reason }: Verdict): boolean => reason !== 'other-agent' && reason !== 'scheduling';

const hasLimitedJob = oncePer((jobs: readonly Job[]) => jobs.some((job) => job.maxConcurrency > 0));

const groupsFound = oncePer<Admission, Map<string, Group>>(() => new Map());

/** The line, joined with every line that one of its waiting jobs also waits in, and so on. */
export function groupOfLine(admission: Admission, start: LineRef): Group {
  const known = groupsFound(admission).get(lineKey(start));
  if (known) return known;
  const lines = new Map([[lineKey(start), admission.line(start)]]);
  // A Map's iterator also visits the entries that are added on the way.
  for (const { kind, waiting } of lines.values()) {
    for (const name of new Set(waiting.map((job) => (kind === 'queue' ? job.name : job.queue)))) {
      if (name === null) continue;
      const other = admission.line(kind === 'queue' ? jobLine(name) : queueLine(name));
      const joins = hasLimitedJob(kind === 'queue' ? other.waiting : waiting);
      if (joins && !lines.has(lineKey(other))) lines.set(lineKey(other), other);
    }
  }
  const members = [...lines.values()];
  const group: Group = {
    // The greatest key leads, so that a group is named after one of its queues.
    key: [...lines.keys()].sort().at(-1) as string,
    lines: members,
    verdicts: lazy(() =>
      [...new Set(members.flatMap(({ waiting }) => waiting))]
        .sort(byAge)
        .map((job) => admission.verdictOf(job)),
    ),
    holders: [...new Set(members.flatMap(({ running }) => running))],
    queues: members.flatMap(({ kind, name }) => (kind === 'queue' ? [name] : [])),
  };
  for (const key of lines.keys()) groupsFound(admission).set(key, group);
  return group;
}

/** The group of a waiting job. One that waits in no line is a group of its own. */
export function groupOfJob(admission: Admission, job: Job): Group {
  if (isTriggered(job) && isPlankJob(job, admission.lines.namespace)) {
    if (job.queue !== null) return groupOfLine(admission, queueLine(job.queue));
    const runs = admission.line(jobLine(job.name));
    if (hasLimitedJob(runs.waiting)) return groupOfLine(admission, runs);
  }
  return {
    key: `run:${job.id}`,
    lines: [],
    verdicts: () => [admission.verdictOf(job)],
    holders: [],
    queues: [],
  };
}
