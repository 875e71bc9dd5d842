import type { Status } from '@/lib/api/answers';
import type { LineLink } from '@/lib/api/rows';
import { findProblems, problemsOfLine } from '@/lib/diagnosis/attention';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { NamedLine, ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { findLine } from './parts/find-line';
import { jobRows } from './parts/job-rows';
import { asLimitRow, lineRows } from './parts/line-rows';
import { plankStatus } from './parts/plank-status';

interface Scope {
  readonly queues: readonly NamedLine[];
  readonly limits: readonly ShownLine[];
  readonly running: readonly ShownJob[];
  readonly waiting: readonly ShownJob[];
}

/** A line's jobs, with every line that they are in. A job that is still being scheduled is on its way there. */
function scopeOf(prow: VisibleProw, line: NamedLine): Scope {
  const isOwn = (job: ShownJob): boolean =>
    line.kind === 'queue' ? job.queue === line.name : job.visible && job.name === line.name;
  const [running, waiting] = [line.running(), prow.waiting().filter(isOwn)];
  const jobs = [...running, ...waiting];
  if (line.kind === 'job') {
    const queues = prow.queues().filter(({ name }) => jobs.some((job) => job.queue === name));
    return { queues, limits: [line], running, waiting };
  }
  const keys = new Set(jobs.filter((job) => job.maxConcurrency > 0).map((job) => prow.runsOf(job).key));
  return { queues: [line], limits: prow.jobLimits().filter(({ key }) => keys.has(key)), running, waiting };
}

/** The whole state, or only what concerns one line. */
export async function statusView(prow: VisibleProw, ref?: LineLink): Promise<Status> {
  const line = ref && findLine(prow, ref);
  const { queues, limits, running, waiting } = line
    ? scopeOf(prow, line)
    : { queues: prow.queues(), limits: prow.jobLimits(), running: prow.running(), waiting: prow.waiting() };
  return {
    ...contextOf(prow),
    global: { limit: prow.totals.limit, running: prow.totals.running },
    plank: plankStatus(prow),
    queues: await lineRows(prow, queues),
    limits: (await lineRows(prow, limits)).map(asLimitRow),
    running: await jobRows(prow, running),
    waiting: await jobRows(prow, waiting),
    attention: (line ? problemsOfLine(prow, line) : findProblems(prow)).map((item) =>
      attentionItem(prow, item),
    ),
  };
}
