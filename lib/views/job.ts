import type { Gate, JobDetail } from '@/lib/api/answers';
import { ApiError } from '@/lib/api/api-error';
import type { JobRow } from '@/lib/api/rows';
import { adviceFor } from '@/lib/diagnosis/advice';
import { type GateReading, decidingLine, gatesOf } from '@/lib/diagnosis/gates';
import { blockingRuns, obstaclesOf } from '@/lib/diagnosis/obstacles';
import { replacementOf } from '@/lib/diagnosis/pull-runs';
import { byAge, isActive } from '@/lib/domain/job';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { adviceText } from './parts/advice';
import { lastChangeOf } from './parts/change-rows';
import { contextOf } from './parts/context';
import { deckLink, jobRef, jobRows } from './parts/job-rows';
import { whyMissing } from './parts/missing';
import { timings } from './parts/sentences';
import { inSeconds } from './parts/units';

const MOST_OTHER_JOBS = 25;
const MOST_BLOCKING_RUNS = 3;

export async function findJob(prow: VisibleProw, id: string): Promise<ShownJob> {
  await prow.search.recallId(id);
  const job = prow.search.byId(id);
  if (!job) throw new ApiError('not-found', `Berth knows no job with this id. ${whyMissing(prow)}`);
  return job;
}

export const jobView = async (prow: VisibleProw, id: string): Promise<JobDetail> =>
  jobDetail(prow, await findJob(prow, id));

export async function jobDetail(prow: VisibleProw, job: ShownJob): Promise<JobDetail> {
  const verdict = prow.verdictOf(job);
  const { waited, ran } = timings(job, prow.now);
  const line = decidingLine(prow, job);
  const replacement = replacementOf(prow, job);
  const obstacles = verdict ? obstaclesOf(prow, verdict) : [];
  const nearest = obstacles.slice(0, MOST_OTHER_JOBS);
  const holders = verdict || !waited ? [] : await heldMeanwhile(prow, job, waited);
  const [row, ...obstacleRows] = await jobRows(prow, [job, ...nearest.map((obstacle) => obstacle.job)]);
  return {
    ...contextOf(prow),
    ...(row as JobRow),
    description: job.visible ? job.description : null,
    waitedSeconds: inSeconds(waited),
    ranSeconds: inSeconds(ran),
    gates: verdict ? gatesOf(prow, verdict).map(gateRow) : [],
    inTheWay: nearest.map(({ job: other, gates }, at) =>
      Object.assign(obstacleRows[at] as JobRow, {
        gates,
        blockedBy: blockingRuns(prow, prow.verdictOf(other)).slice(0, MOST_BLOCKING_RUNS).map(jobRef),
      }),
    ),
    inTheWayTotal: obstacles.length,
    heldMeanwhile: await jobRows(prow, holders.slice(0, MOST_OTHER_JOBS)),
    heldMeanwhileTotal: holders.length,
    advice: verdict ? adviceFor(prow, verdict).map(adviceText) : [],
    line: line?.name ? { kind: line.kind, name: line.name } : null,
    queueDefinedAt: prow.config.definitionOf(job.queue),
    queueComment: verdict?.reason === 'queue-paused' ? prow.config.commentOn(job.queue ?? '') : null,
    queueChange:
      verdict?.reason === 'queue-paused' || verdict?.reason === 'queue-undefined'
        ? lastChangeOf(prow, job.queue)
        : null,
    prowJobUrl: job.visible ? deckLink(prow, '/prowjob', { prowjob: job.id }) : null,
    replacedBy: replacement && jobRef(replacement),
  };
}

function gateRow({ gate, passed, line, limit, running, older }: GateReading): Gate {
  const load = limit === null ? 'No limit' : `${running} running of ${limit}`;
  const detail = line && limit !== null ? `${load}, ${older} older waiting` : load;
  if (gate === 'global') return { gate, passed, title: "Prow's global limit", detail };
  if (gate === 'job') return { gate, passed, title: "The job's own max_concurrency", detail };
  if (!line) return { gate, passed, title: 'Queue', detail: 'Not in any queue' };
  const special: Partial<Record<typeof line.state, string>> = {
    unknown: 'Its capacity at this time is not on record',
    undefined: 'Not defined in the config',
    paused: `Paused at capacity 0, ${running} still running`,
  };
  return { gate, passed, title: `Queue ${line.name}`, detail: special[line.state] ?? detail };
}

/** Who held the slots that a job waited for, oldest first. */
async function heldMeanwhile(prow: VisibleProw, job: ShownJob, waited: number): Promise<ShownJob[]> {
  const line = decidingLine(prow, job);
  const holds = line
    ? await prow.history.holdsOf(
        line,
        { from: job.createdAt, to: job.createdAt + waited - 1 },
        !isActive(job),
      )
    : [];
  return holds.flatMap((hold) => (hold.job.id === job.id ? [] : [hold.job])).sort(byAge);
}
