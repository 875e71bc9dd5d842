import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { abandonedJobs, globalLimit, overdueJobs, stalledJobs } from './job-problems';
import { longWait, queueProblem } from './line-problems';
import type { Problem } from './problem';

const SEVERITY_RANKS = { error: 0, warning: 1, info: 2 };

const worstFirst = (a: Problem, b: Problem): number =>
  SEVERITY_RANKS[a.severity] - SEVERITY_RANKS[b.severity] ||
  b.harm.waitedMs - a.harm.waitedMs ||
  (a.key < b.key ? -1 : 1);

/** All that needs attention, worst first: by severity, and then by the waiting that it causes. */
export function findProblems(prow: VisibleProw): Problem[] {
  const queues = prow.queues();
  const causes = [
    ...queues.flatMap((queue) => queueProblem(prow, queue) ?? []),
    ...stalledJobs(prow),
    ...overdueJobs(prow),
    ...abandonedJobs(prow),
    ...globalLimit(prow),
  ];
  // A long wait is a symptom, and is worth telling only where no cause has been found for it.
  const explained = new Set(causes.flatMap(({ lines }) => lines.map(({ key }) => key)));
  const symptoms = [...queues, ...prow.jobLimits()]
    .filter(({ key }) => !explained.has(key))
    .flatMap((line) => longWait(prow, line) ?? []);
  return [...causes, ...symptoms].sort(worstFirst);
}

export const problemsOfLine = (prow: VisibleProw, { key }: ShownLine): Problem[] =>
  findProblems(prow).filter(({ lines }) => lines.some((line) => line.key === key));
