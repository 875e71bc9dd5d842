import type { Admission, Verdict } from '@/lib/admission/admit';
import type { LineStatus } from '@/lib/admission/line-status';
import { lazy, oncePer } from '@/lib/domain/collections';
import { type Job, byAge, isPlankJob, isRunning, isTriggered } from '@/lib/domain/job';
import { type LineRef, jobLine, lineKey, queueLine } from '@/lib/domain/line';

/** Active jobs that are forecast together, because no other job bears on when they start. */
export interface Group {
  /** Stays the same as jobs come and go. It may hold a hidden job's name. */
  readonly key: string;
  readonly lines: readonly LineStatus[];
  /** Oldest first. */
  readonly verdicts: () => readonly Verdict[];
  /** The running jobs of its lines. */
  readonly holders: readonly Job[];
  readonly queues: readonly string[];
}

/** Whether Plank's gates apply to the job, and it counts against later ones. */
export const isInLine = ({ reason }: Verdict): boolean => reason !== 'other-agent' && reason !== 'scheduling';

const hasLimitedJob = oncePer((jobs: readonly Job[]) => jobs.some((job) => job.maxConcurrency > 0));

const holdsJobsBack = ({ kind, waiting }: LineStatus): boolean => kind === 'queue' || hasLimitedJob(waiting);

const groupsFound = oncePer<Admission, Map<string, Group>>(() => new Map());

/** The line, joined with every line that one of its waiting jobs also waits in, and so on. */
export function groupOfLine(admission: Admission, start: LineRef): Group {
  const known = groupsFound(admission).get(lineKey(start));
  if (known) return known;
  const first = admission.line(start);
  const lines = new Map([[lineKey(start), first]]);
  // A Map's iterator also visits the entries that are added on the way.
  for (const { kind, waiting } of lines.values()) {
    for (const name of new Set(waiting.map((job) => (kind === 'queue' ? job.name : job.queue)))) {
      if (name === null) continue;
      const other = admission.line(kind === 'queue' ? jobLine(name) : queueLine(name));
      if (holdsJobsBack(other) && !lines.has(lineKey(other))) lines.set(lineKey(other), other);
    }
  }
  // Runs with no limit depend on their queues, but those queues keep groups of their own, without this line.
  const keys = holdsJobsBack(first) ? [...lines.keys()] : [lineKey(start)];
  const members = [...lines.values()];
  const group: Group = {
    // The greatest key leads, so that a group is named after one of its queues.
    key: keys.sort().at(-1) as string,
    lines: members,
    verdicts: lazy(() =>
      [...new Set(members.flatMap(({ waiting }) => waiting))]
        .sort(byAge)
        .map((job) => admission.verdictOf(job)),
    ),
    holders: [...new Set(members.flatMap(({ running }) => running))],
    queues: members.flatMap(({ kind, name }) => (kind === 'queue' ? [name] : [])),
  };
  for (const key of keys) groupsFound(admission).set(key, group);
  return group;
}

/** The group of a running or waiting job. One that is in no queue and under no limit is a group of its own. */
export function groupOfJob(admission: Admission, job: Job): Group {
  const running = isRunning(job);
  if ((running || isTriggered(job)) && isPlankJob(job, admission.lines.namespace)) {
    if (job.queue !== null) return groupOfLine(admission, queueLine(job.queue));
    const runs = admission.line(jobLine(job.name));
    if (holdsJobsBack(runs) || (running && hasLimitedJob(runs.running))) return groupOfLine(admission, runs);
  }
  return {
    key: `run:${job.id}`,
    lines: [],
    verdicts: () => (running ? [] : [admission.verdictOf(job)]),
    holders: running ? [job] : [],
    queues: [],
  };
}
