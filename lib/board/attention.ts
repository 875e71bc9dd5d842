import type { QueueStanding } from '@/lib/admission/admit';
import { ATTENTION_KINDS, type Attention } from '@/lib/api/answers';
import { groupBy, oncePer } from '@/lib/domain/collections';
import { type Job, isPlankJob } from '@/lib/domain/job';
import { formatDuration } from '@/lib/domain/time';
import { capitalised, count } from '@/lib/domain/words';
import type { Board } from './board';
import { jobRef, overrun } from './job-rows';
import { commentOf, definitionPlace, lastStartedAt } from './queue-rows';
import { nameFor, stuckAtFront, stuckClause } from './sentences';

const EXAMPLES = 3;

type Trouble = Pick<Attention, 'kind' | 'severity' | 'title' | 'cause' | 'fix'> & {
  readonly queue?: string;
  readonly cluster?: string;
  readonly jobs?: readonly Job[];
};

/** What on-call should look at, worst first. */
export const attentionOf = oncePer((board: Board): Attention[] => {
  const { queues, running } = board.admission;
  const active = [...running, ...board.waiting.map(({ job }) => job)];
  const inQueues = [...queues.values()].flatMap((queue) => queueTrouble(board, queue) ?? []);
  return ranked(board, [...inQueues, ...jobTroubles(board, active), ...globalTrouble(board)]);
});

export function attentionOfQueue(board: Board, queue: QueueStanding): Attention[] {
  const own = queueTrouble(board, queue);
  return ranked(board, [...(own ? [own] : []), ...jobTroubles(board, [...queue.running, ...queue.waiting])]);
}

function ranked(board: Board, troubles: readonly Trouble[]): Attention[] {
  const rank = ({ kind, severity }: Trouble): number =>
    ATTENTION_KINDS.indexOf(kind) + (severity === 'info' ? ATTENTION_KINDS.length : 0);
  return troubles
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ queue = null, cluster, jobs = [], ...words }) => ({
      ...words,
      key: `${words.kind} ${queue ?? cluster ?? ''}`,
      comment: words.kind === 'queue-paused' && queue !== null ? commentOf(board, queue) : null,
      since: null,
      queue,
      place: words.kind === 'idle-slots' ? null : definitionPlace(board, queue),
      jobs: [...groupBy(jobs, (job) => nameFor(board, job)).values()]
        .slice(0, EXAMPLES)
        .map(([job]) => jobRef(board, job as Job)),
    }));
}

function queueTrouble(board: Board, queue: QueueStanding): Trouble | null {
  const { name, state, capacity, running, waiting, freeSlots } = queue;
  const [oldest] = waiting;
  const backlog = oldest
    ? `${waiting.length} waiting, oldest ${formatDuration(board.now - oldest.createdAt)}`
    : 'nothing waiting';
  if (state === 'paused') {
    const last = lastStartedAt(board, queue);
    const lastStart =
      last === null
        ? 'No start is on record.'
        : `A job last started ${formatDuration(board.now - last)} ago.`;
    return {
      kind: 'queue-paused',
      severity: oldest ? 'error' : 'info',
      queue: name,
      title: `${name} is paused: ${backlog}`,
      cause: `Its capacity is 0. ${running.length > 0 ? `${running.length} still running.` : 'Nothing is running.'} ${lastStart}`,
      fix: 'To resume it, set its capacity above 0.',
    };
  }
  if (state === 'undefined') {
    const rehearsals = oldest && waiting.every((job) => job.rehearsal && board.privacy.shows(job));
    return {
      kind: 'queue-undefined',
      severity: oldest ? 'error' : 'info',
      queue: name,
      title: `${name} is not defined: ${oldest ? `${count(waiting.length, rehearsals ? 'rehearsal' : 'job')} cannot start` : backlog}`,
      cause: 'Jobs name this queue, but plank.job_queue_capacities does not.',
      fix: rehearsals
        ? 'Land the capacity first, in a pull request of its own.'
        : 'Add the queue there, or correct job_queue_name and run the jobs again.',
      jobs: waiting,
    };
  }
  if (state === 'over-capacity') {
    return {
      kind: 'over-capacity',
      severity: 'warning',
      queue: name,
      title: `${name} is over capacity: ${running.length} running of ${capacity}`,
      cause: 'The capacity was lowered, or jobs created in the same second started together.',
      fix: 'It clears as they finish, and nothing new starts until then.',
      jobs: running,
    };
  }
  const stuck = stuckAtFront(board, queue).filter(({ reason }) => reason !== 'stalled');
  const heldUp = stuck[0] ? waiting.filter((job) => board.verdictOf(job)?.reason === 'behind-older') : [];
  if (!stuck[0] || heldUp.length === 0) return null;
  return {
    kind: 'idle-slots',
    severity: 'warning',
    queue: name,
    title: `${name} has ${count(Math.min(stuck.length, freeSlots ?? 0), 'idle slot')} while ${count(heldUp.length, 'job')} could run`,
    cause: `Plank keeps a slot for each older job, and ${stuckClause(board, stuck[0])}.`,
    fix:
      stuck[0].reason === 'abandoned'
        ? 'Delete the abandoned ProwJob.'
        : 'Wait for that run to finish, or abort the blocked job in Deck.',
    jobs: stuck.map(({ job }) => job),
  };
}

function jobTroubles(board: Board, jobs: readonly Job[]): Trouble[] {
  const byCluster = (some: readonly Job[]): [string, Job[]][] =>
    [...groupBy(some, (job) => (board.privacy.shows(job) ? ` on ${job.cluster}` : ''))].sort(([a], [b]) =>
      a < b ? -1 : 1,
    );

  const stalled = byCluster(jobs.filter((job) => board.verdictOf(job)?.reason === 'stalled')).map(
    ([cluster, group]): Trouble => ({
      kind: 'stalled',
      severity: 'error',
      cluster,
      title: `Plank is not starting jobs${cluster}: ${group.length} stalled`,
      cause:
        'Nothing blocks them. Plank is down, cannot create their pods, or has another config than Berth.',
      fix: "Check Plank's logs (prow-controller-manager) and the build cluster.",
      jobs: group,
    }),
  );

  // A job that holds up nobody is Deck's business.
  const gated = jobs.filter((job) => job.queue !== null || job.maxConcurrency > 0);
  const overdue = byCluster(gated.filter((job) => overrun(board, job))).map(([cluster, group]): Trouble => {
    const first = group[0] as Job;
    const ran = formatDuration(board.now - (first.startedAt ?? board.now));
    const usual = formatDuration(overrun(board, first)?.usualMs ?? 0);
    return {
      kind: 'overdue',
      severity: 'warning',
      cluster,
      title: `${count(group.length, 'slot')} held far too long${cluster}`,
      cause: `${board.privacy.shows(first) ? first.name : capitalised(nameFor(board, first))} has run for ${ran}, where ${usual} is usual.`,
      fix: 'Check that the build cluster can be reached, then abort the job in Deck to free its slot.',
      jobs: group,
    };
  });

  const zombies = gated.filter((job) => job.completedAt !== null && isPlankJob(job, board.limits.namespace));
  const abandoned: Trouble = {
    kind: 'abandoned',
    severity: 'warning',
    title: `${count(zombies.length, 'job')} marked complete but still counted`,
    cause: 'Plank never looks at a job with a completionTime again, yet counts it by its state.',
    fix: 'Delete the ProwJob, or set its status.state to aborted.',
    jobs: zombies,
  };
  return [...stalled, ...overdue, ...(zombies.length > 0 ? [abandoned] : [])];
}

function globalTrouble({ waiting, admission, limits }: Board): Trouble[] {
  const blocked = waiting.filter(({ reason }) => reason === 'global-limit').length;
  if (blocked === 0) return [];
  return [
    {
      kind: 'global-limit',
      severity: 'warning',
      title: `The global limit is reached: ${admission.running.length} running of ${limits.global.value}`,
      cause: `Nothing else holds back ${count(blocked, 'job')}, which will start in no fixed order.`,
      fix: 'Wait for jobs to finish, or raise plank.max_concurrency.',
    },
  ];
}
