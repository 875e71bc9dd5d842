import type { NamedLine, ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import {
  type Scope,
  abandonedJobs,
  globalLimit,
  overdueJobs,
  stalledJobs,
  unscheduledJobs,
} from './job-problems';
import { longWait, overCapacity, queueProblem } from './line-problems';
import { exhaustedPools, plankDown, stuckPods, unreachableClusters } from './live-problems';
import type { Problem } from './problem';

const SEVERITY_RANKS = { error: 0, warning: 1, info: 2 };

const worstFirst = (a: Problem, b: Problem): number =>
  SEVERITY_RANKS[a.severity] - SEVERITY_RANKS[b.severity] ||
  b.harm.waitedMs - a.harm.waitedMs ||
  (a.key < b.key ? -1 : 1);

/** A visible job's line lists none of its hidden runs, so those get a line of their own, with no name. */
function limitedJobLines(prow: VisibleProw, line?: ShownLine): ShownLine[] {
  const named = line?.kind === 'job' ? [line] : prow.jobLimits(line);
  const ofHiddenRuns = prow
    .frontVerdicts()
    .filter(({ job, reason }) => !job.visible && reason === 'job-limit')
    .map(({ job }) => prow.runsOf(job));
  return [...new Map([...named, ...ofHiddenRuns].map((line) => [line.key, line])).values()];
}

/** Given a line, this looks only at its jobs, so that its page costs no more in a large Prow. */
function problemsAmong(
  prow: VisibleProw,
  queues: readonly NamedLine[],
  scope: Scope,
  line?: ShownLine,
): Problem[] {
  const limits = limitedJobLines(prow, line);
  const causes = [
    ...queues.flatMap((queue) => queueProblem(prow, queue) ?? []),
    ...limits.flatMap((limit) => overCapacity(prow, limit) ?? []),
    ...stalledJobs(prow, scope),
    ...unscheduledJobs(prow, scope),
    ...overdueJobs(prow, scope),
    ...abandonedJobs(prow, scope),
    ...globalLimit(prow),
    ...stuckPods(prow, scope),
    ...unreachableClusters(prow, scope),
    ...queues.flatMap((queue) => exhaustedPools(prow, queue)),
  ];
  // A long wait is a symptom, and is worth telling only where no cause has been found for it.
  const explained = new Set(causes.flatMap(({ lines }) => lines.map(({ key }) => key)));
  const symptoms = [...queues, ...limits]
    .filter(({ key }) => !explained.has(key))
    .flatMap((one) => longWait(prow, one) ?? []);
  return [...causes, ...symptoms].sort(worstFirst);
}

/** All that needs attention, worst first: a dead Plank, and the rest by severity, and then by the waiting that it causes. */
export const findProblems = (prow: VisibleProw): Problem[] => [
  ...plankDown(prow),
  ...problemsAmong(prow, prow.queues(), { has: () => true, running: prow.running() }),
];

/** A fault that spans several lines is told here with this line's own jobs and harm. */
export function problemsOfLine(prow: VisibleProw, line: ShownLine): Problem[] {
  const isQueue = line.kind === 'queue';
  const has: Scope['has'] = (job) => (isQueue ? job.queue === line.name : prow.runsOf(job).key === line.key);
  const own = problemsAmong(
    prow,
    isQueue ? [line as NamedLine] : [],
    { has, running: line.running() },
    line,
  ).filter(({ lines }) => lines.some(({ key }) => key === line.key));
  return [...plankDown(prow, line), ...own];
}
