import { heldUpBy } from '@/lib/diagnosis/job-problems';
import { stuckAtFront } from '@/lib/diagnosis/obstacles';
import { slotUseOf } from '@/lib/diagnosis/slot-use';
import { END_UNKNOWN, isFinished, isRunning, ranToItsEnd } from '@/lib/domain/job';
import { formatDuration } from '@/lib/domain/time';
import { capitalised, count, ordinal } from '@/lib/domain/words';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { Blocker, Overrun, ShownVerdict, VisibleProw } from '@/lib/visibility/visible-prow';
import { LEASE_WAIT_IS_NOT_FORECAST } from './lease-pools';
import { plankDownClause, stallCause } from './plank-status';
import { podStatus } from './pod-status';

const be = (amount: number): string => (amount === 1 ? 'is' : 'are');

export const nameFor = (job: ShownJob): string => (job.visible ? job.name : 'a hidden job');

/** Why a job waits, in a plain sentence or two. */
export function verdictSentence(prow: VisibleProw, verdict: ShownVerdict): string {
  const { job, reason, blockers } = verdict;
  switch (reason) {
    case 'other-agent':
      return `This job is for ${job.visible && job.agent ? `the ${job.agent} agent` : 'another agent'}. Plank does not run it, so no queue applies.`;
    case 'scheduling':
      return "Prow's scheduler has not picked a build cluster yet. The job joins the line after that, ranked by when it was created.";
    case 'abandoned':
      return 'This job was marked complete before it started, so it will never start. It still counts against later jobs.';
    case 'limit-unknown':
      return 'Berth has no record of the limits at this time, so it cannot say why the job waited.';
    case 'stalled':
      return prow.past
        ? 'Nothing blocked it, yet it had not started: Plank was down, could not create the pod, or had another config.'
        : `Nothing blocks it, yet Plank has not started it: ${stallCause(prow, job.visible ? job.cluster : null) ?? 'Plank is down, cannot create the pod, or has another config'}.`;
    case 'ready':
      return prow.plank.alive === false && !prow.source.stale
        ? `Nothing blocks it, but ${plankDownClause(prow)}.`
        : readySentence(prow, verdict);
    default: {
      const [first = '', ...others] = blockers.map((blocker) => blockerClause(prow, verdict, blocker));
      const inLine = reason !== 'queue-undefined' && reason !== 'global-limit' && verdict.position !== null;
      const lead = inLine ? [`${placeInLine(prow, verdict)}:`, `${first}.`] : [`${capitalised(first)}.`];
      return [
        ...lead,
        ...others.map((clause) => `Also, ${clause}.`),
        ...holdersSentences(prow, verdict),
      ].join(' ');
    }
  }
}

/** What keeps the slots of a job's line from turning over. */
function holdersSentences(prow: VisibleProw, { job, reason }: ShownVerdict): string[] {
  if (prow.source.stale) return [];
  if (prow.plank.alive === false) return [`Also, ${plankDownClause(prow)}.`];
  const line =
    reason === 'queue-full' ? prow.queueOf(job) : reason === 'job-limit' ? prow.runsOf(job) : undefined;
  const { stuck = 0, awaitingLease = 0 } = (line && slotUseOf(prow, line)) ?? {};
  return [
    stuck > 0 && `${count(stuck, 'holder')} ${be(stuck)} stuck and not testing.`,
    awaitingLease > 0 &&
      `${count(awaitingLease, 'holder')} ${be(awaitingLease)} probably waiting for a lease. ${LEASE_WAIT_IS_NOT_FORECAST}`,
  ].filter((sentence) => sentence !== false);
}

function placeInLine(prow: VisibleProw, { job, position, tied }: ShownVerdict): string {
  const place = `${tied ? 'tied ' : ''}${ordinal(position ?? 1)} in line for ${job.queue}`;
  return capitalised(prow.source.partial ? `${place}, as far as Berth can see` : place);
}

function readySentence(
  { source, past, limitsInDoubt }: VisibleProw,
  { grace, contested }: ShownVerdict,
): string {
  if (source.stale) return 'Nothing blocked it when Berth last heard, but that data is stale.';
  if (source.partial) {
    const unseen =
      source.kind === 'deck'
        ? 'Deck leaves out hidden jobs, and a hidden job'
        : 'a job missing from this view';
    const caveat = `Nothing that Berth can see blocks it, but ${unseen} may hold the slot.`;
    return grace === 'limit-changed' ? `${caveat} ${LIMIT_CHANGED}` : caveat;
  }
  if (past)
    return 'Nothing blocked it, and it was about to start, unless Plank was down or had yet to load a new limit.';
  if (limitsInDoubt) return "Nothing blocks it under the rejected config, but Plank's own may differ.";
  if (grace === 'limit-changed') return `Nothing blocks it under the current config. ${LIMIT_CHANGED}`;
  if (grace === 'abort-unfinished') {
    return 'Nothing blocks it now that another job has been aborted. Plank has yet to mark that job complete, so if this lasts for minutes, Plank may be down.';
  }
  if (contested) {
    return 'Nothing blocks it, but it was created in the same second as others and there are too few slots for all. Any of them may win.';
  }
  return 'Nothing blocks it. Plank should start it within about 10 seconds.';
}

const LIMIT_CHANGED =
  'The config changed recently, and Plank can take up to 20 minutes to act on a new limit.';

function blockerClause(
  prow: VisibleProw,
  { job, reason: mainReason }: ShownVerdict,
  blocker: Blocker,
): string {
  const { reason, limit, running, older } = blocker;
  switch (reason) {
    case 'queue-undefined':
      return job.visible && job.rehearsal
        ? `queue ${job.queue} is not in Prow's config, so this rehearsal cannot start until the capacity has landed`
        : `queue ${job.queue} is not in Prow's config, so this job cannot start until it is defined`;
    case 'queue-paused':
      return prow.limitsInDoubt && prow.past
        ? 'the queue was probably paused already, as it has started nothing since'
        : 'the queue is paused (its capacity is 0), so nothing starts until it is resumed';
    case 'job-limit':
      return `its own max_concurrency of ${limit} is used up by ${otherRuns(running, older)}`;
    case 'queue-full':
      return fullClause(prow, job, blocker);
    case 'behind-older':
      return behindClause(prow, job, blocker, reason === mainReason);
    case 'global-limit':
      return `Prow's global limit is reached, with ${running} running of ${limit}, and it lets jobs through in no fixed order`;
  }
}

function otherRuns(running: number, older: number): string {
  const parts = [
    running > 0 && `${count(running, 'run')} in progress`,
    older > 0 && `${count(older, 'older run')} waiting`,
  ];
  return parts.filter(Boolean).join(' and ');
}

function fullClause(prow: VisibleProw, job: ShownJob, { limit, running, older }: Blocker): string {
  const capacity = limit ?? 0;
  const ahead = older > 0 ? ` and ${count(older, 'older job')} ${be(older)} ahead` : '';
  const queue = prow.queueOf(job);
  if (queue?.state === 'over-capacity') {
    const mustEnd = running - capacity + 1;
    const who = mustEnd === running ? (running === 2 ? 'both' : `all ${running}`) : mustEnd;
    return `the queue is over capacity, with ${running} running of ${capacity}, so ${who} must finish first${ahead}`;
  }
  const [holder] = queue?.running() ?? [];
  if (capacity === 1 && holder) return `its only slot is held by ${nameFor(holder)}${ahead}`;
  return `${capacity === 2 ? 'both' : `all ${capacity}`} slots are in use${ahead}`;
}

function behindClause(prow: VisibleProw, job: ShownJob, { older }: Blocker, inFull: boolean): string {
  const queue = prow.queueOf(job);
  const free = queue?.freeSlots ?? 0;
  const claim = `${count(free, 'slot')} ${be(free)} free, but ${count(older, 'older job')} ${older === 1 ? 'claims' : 'claim'} ${free === 1 ? 'it' : 'them'}`;
  const [stuck] = queue && inFull ? stuckAtFront(prow, queue) : [];
  return stuck && stuck.job.createdAt < job.createdAt
    ? `${claim}. Ahead of it, ${stuckClause(stuck)}`
    : claim;
}

export function stuckClause({ job, reason }: ShownVerdict): string {
  const name = nameFor(job);
  if (reason === 'job-limit')
    return `${name} is blocked by another run of the same job (max_concurrency ${job.maxConcurrency})`;
  return reason === 'abandoned'
    ? `${name} is abandoned and will never start`
    : `Plank is not starting ${name}`;
}

const ENDINGS: ReadonlyMap<string, string> = new Map([
  ['success', 'Succeeded'],
  ['failure', 'Failed'],
  ['error', 'Ended in error'],
  ['aborted', 'Aborted'],
]);

export function timings(job: ShownJob, now: number): { waited: number | null; ran: number | null } {
  const ended = isRunning(job) ? (job.completedAt ?? now) : job.completedAt;
  const startUnknown = isRunning(job) || ranToItsEnd(job);
  const waitEnd = job.startedAt ?? (startUnknown ? null : isFinished(job) ? job.completedAt : now);
  return {
    waited: waitEnd === null ? null : Math.max(0, waitEnd - job.createdAt),
    ran: job.startedAt === null || ended === null ? null : Math.max(0, ended - job.startedAt),
  };
}

/** What became of a job that no longer waits. */
export function stateSentence(prow: VisibleProw, job: ShownJob): string {
  const { waited, ran } = timings(job, prow.now);
  const wait = waited === null ? '' : ` It waited ${formatDuration(waited)}.`;
  if (isRunning(job)) {
    if (job.completedAt !== null && job.runByPlank) {
      return 'Marked complete but still pending, so it keeps its slot until someone deletes it or changes its state.';
    }
    const overrun = prow.overrunOf(job);
    const running = `Running${ran === null ? '' : ` for ${formatDuration(ran)}`}`;
    const pod = podStatus(prow, job);
    if (pod?.stuck) return `${running}, but not testing. ${pod.message}`;
    const lease = prow.pools.awaitedBy(job);
    if (lease)
      return `${running}, but probably waiting for a lease: ${lease} has none free, and none seems to be this job's. ${LEASE_WAIT_IS_NOT_FORECAST}`;
    if (!overrun) return `${running}.${wait}`;
    return [`${running}, ${overrunClause(overrun)}`, heldUpSentence(job)].filter(Boolean).join(' ');
  }
  if (job.state === END_UNKNOWN) {
    const doing = ran === null ? `waited ${formatDuration(waited ?? 0)}` : `run for ${formatDuration(ran)}`;
    return `Berth has no record of how it ended. It had ${doing} when it was last seen.${ran === null ? '' : wait}`;
  }
  const ending = ENDINGS.get(job.state);
  if (!ending)
    return `Its state is "${job.state}", which Berth does not know. Plank counts no slot or place for it.`;
  if (job.startedAt === null) return ranToItsEnd(job) ? `${ending}.` : `${ending} before it started.${wait}`;
  return `${ending}${ran === null ? '' : ` after running for ${formatDuration(ran)}`}.${wait}`;
}

/** Ends the sentence that says how long an overdue job has run. */
export function overrunClause({ usualMs, basis }: Overrun): string {
  const usual = formatDuration(usualMs);
  if (basis === 'timeout') return `though it should time out after ${usual}.`;
  return basis === 'own'
    ? `where ${usual} is usual.`
    : `where ${usual} is usual in its queue. It has no successful run on record, so it may just be a longer job.`;
}

/** The harm that a run does by not ending, apart from the slot that it holds. */
export function heldUpSentence(job: ShownJob): string {
  const heldUp = heldUpBy(job);
  if (heldUp !== 'merges') return heldUp ? 'No new run of this periodic is scheduled until it ends.' : '';
  const [own] = job.visible ? job.refs : [];
  const branch = own ? `${own.org}/${own.repo}${own.baseRef ? ` ${own.baseRef}` : ''}` : 'its branch';
  return `It is a Tide batch, so merges into ${branch} wait until it ends.`;
}
