import type { NamedLine, ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { type Scope, abandonedJobs, globalLimit, overdueJobs, stalledJobs } from './job-problems';
import { longWait, queueProblem } from './line-problems';
import { exhaustedPools, plankDown, stuckPods, unreachableClusters } from './live-problems';
import type { Problem } from './problem';

const SEVERITY_RANKS = { error: 0, warning: 1, info: 2 };

const worstFirst = (a: Problem, b: Problem): number =>
  SEVERITY_RANKS[a.severity] - SEVERITY_RANKS[b.severity] ||
  b.harm.waitedMs - a.harm.waitedMs ||
  (a.key < b.key ? -1 : 1);

/** A visible job's line lists none of its hidden runs, so those get a line of their own, with no name. */
function limitedJobLines(prow: VisibleProw): ShownLine[] {
  const named = prow.jobLimits();
  const ofHiddenRuns = prow
    .frontVerdicts()
    .filter(({ job, reason }) => !job.visible && reason === 'job-limit')
    .map(({ job }) => prow.runsOf(job));
  return [...new Map([...named, ...ofHiddenRuns].map((line) => [line.key, line])).values()];
}

function problemsAmong(prow: VisibleProw, queues: readonly NamedLine[], inScope: Scope): Problem[] {
  const causes = [
    ...queues.flatMap((queue) => queueProblem(prow, queue) ?? []),
    ...stalledJobs(prow, inScope),
    ...overdueJobs(prow, inScope),
    ...abandonedJobs(prow, inScope),
    ...globalLimit(prow),
    ...stuckPods(prow, inScope),
    ...unreachableClusters(prow, inScope),
    ...queues.flatMap((queue) => exhaustedPools(prow, queue)),
  ];
  // A long wait is a symptom, and is worth telling only where no cause has been found for it.
  const explained = new Set(causes.flatMap(({ lines }) => lines.map(({ key }) => key)));
  const symptoms = [...queues, ...limitedJobLines(prow)]
    .filter(({ key }) => !explained.has(key))
    .flatMap((line) => longWait(prow, line) ?? []);
  return [...causes, ...symptoms].sort(worstFirst);
}

/** All that needs attention, worst first: a dead Plank, and the rest by severity, and then by the waiting that it causes. */
export const findProblems = (prow: VisibleProw): Problem[] => [
  ...plankDown(prow),
  ...problemsAmong(prow, prow.queues(), () => true),
];

/** A fault that spans several lines is told here with this line's own jobs and harm. */
export function problemsOfLine(prow: VisibleProw, line: ShownLine): Problem[] {
  const isQueue = line.kind === 'queue';
  const inLine: Scope = (job) => (isQueue ? job.queue === line.name : prow.runsOf(job).key === line.key);
  const own = problemsAmong(prow, isQueue ? [line as NamedLine] : [], inLine).filter(({ lines }) =>
    lines.some(({ key }) => key === line.key),
  );
  return [...plankDown(prow, line), ...own];
}
