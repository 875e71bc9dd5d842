import type { Attention } from '@/lib/api/answers';
import { heldUpBy } from '@/lib/diagnosis/job-problems';
import type { Problem } from '@/lib/diagnosis/problem';
import { groupBy } from '@/lib/domain/collections';
import { heldSince } from '@/lib/domain/run-interval';
import { SECOND, formatDuration } from '@/lib/domain/time';
import { capitalised, count, listOf } from '@/lib/domain/words';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { limitDominantJob } from './advice';
import { lastChangeOf } from './change-rows';
import { jobRef } from './job-rows';
import {
  type Words,
  exhaustedPoolWords,
  plankDownWords,
  stuckPodsWords,
  unreachableWords,
} from './live-attention';
import { stallCause } from './plank-status';
import { heldUpSentence, nameFor, stuckClause, overrunClause } from './sentences';
import { maybeTimestamp } from './units';

const EXAMPLES = 3;

/** A problem, put into words. */
export function attentionItem(prow: VisibleProw, problem: Problem): Attention {
  const { kind, key, severity, harm, since, jobs } = problem;
  const [soleHeld, another] = 'held' in problem ? problem.held : [];
  const line = 'line' in problem ? problem.line : another ? null : soleHeld?.line;
  const queue = line?.kind === 'queue' ? line.name : null;
  return {
    kind,
    key,
    severity,
    ...wordsFor(prow, problem),
    comment: kind === 'queue-paused' ? prow.config.commentOn(problem.line.name) : null,
    change: kind === 'queue-paused' || kind === 'queue-undefined' ? lastChangeOf(prow, queue) : null,
    since: maybeTimestamp(since),
    harm: { jobs: harm.jobs, waitedSeconds: Math.round(harm.waitedMs / SECOND) },
    queue,
    job: line?.kind === 'job' ? line.name : null,
    cluster: 'cluster' in problem ? problem.cluster : null,
    place: ['idle-slots', 'stuck-pods', 'pool-exhausted'].includes(kind)
      ? null
      : prow.config.definitionOf(queue),
    jobs: [...groupBy(jobs, nameFor).values()].slice(0, EXAMPLES).map(([job]) => jobRef(job as ShownJob)),
  };
}

const backlogOf = ({ now }: VisibleProw, { waitingCount, oldestWaitingSince }: ShownLine): string =>
  oldestWaitingSince === null
    ? 'nothing waiting'
    : `${waitingCount} waiting, oldest ${formatDuration(now - oldestWaitingSince)}`;

const onCluster = (cluster: string | null): string => (cluster === null ? '' : ` on ${cluster}`);

/** A capacity that has merged but is not in force is the fix already, if only the config would load. */
const unlessRejected = (prow: VisibleProw, { kind, name }: ShownLine, fix: string): string => {
  const capacity = kind === 'queue' && name !== null ? prow.config.capacityNotInForce(name) : null;
  return capacity === null
    ? fix
    : `Its new capacity of ${capacity} is not in force. Fix the config that Plank rejected.`;
};

function wordsFor(prow: VisibleProw, problem: Problem): Words {
  switch (problem.kind) {
    case 'queue-paused': {
      const { line } = problem;
      const last = prow.history.recordOf(line).lastStartedAt;
      const running = line.runningCount > 0 ? `${line.runningCount} still running.` : 'Nothing is running.';
      const lastStart =
        last === null
          ? 'No start is on record.'
          : prow.now - last > prow.config.maxJobAgeMs
            ? `The last start on record was ${formatDuration(prow.now - last)} ago.`
            : `A job last started ${formatDuration(prow.now - last)} ago.`;
      return {
        title: `${line.name} is paused: ${backlogOf(prow, line)}`,
        cause: `Its capacity is 0. ${running} ${lastStart}`,
        fix: unlessRejected(prow, line, 'To resume it, set its capacity above 0.'),
      };
    }
    case 'queue-undefined': {
      const { line, rehearsalsOnly } = problem;
      const victims = count(line.waitingCount, rehearsalsOnly ? 'rehearsal' : 'job');
      const fix = rehearsalsOnly
        ? 'Land the capacity first, in a pull request of its own.'
        : 'Add the queue there, or correct job_queue_name and run the jobs again.';
      return {
        title: `${line.name} is not defined: ${line.waitingCount > 0 ? `${victims} cannot start` : 'nothing waiting'}`,
        cause: 'Jobs name this queue, but plank.job_queue_capacities does not.',
        fix: unlessRejected(prow, line, fix),
      };
    }
    case 'over-capacity':
      return {
        title: `${problem.line.name ?? 'A hidden job'} is over capacity: ${problem.line.runningCount} running of ${problem.line.capacity}`,
        cause: `${problem.line.kind === 'queue' ? 'The capacity' : 'Its max_concurrency'} was lowered, or jobs created in the same second started together.`,
        fix: 'It clears as they finish, and nothing new starts until then.',
      };
    case 'idle-slots': {
      const { line, stuck, harm } = problem;
      const first = stuck[0] as (typeof stuck)[number];
      return {
        title: `${line.name} has ${count(stuck.length, 'idle slot')} while ${count(harm.jobs, 'job')} could run`,
        cause: `Plank keeps a slot for each older job, and ${stuckClause(first)}.`,
        fix:
          first.reason === 'abandoned'
            ? 'Delete the abandoned ProwJob.'
            : 'Wait for that run to finish, or abort the blocked job in Deck.',
      };
    }
    case 'long-wait':
      return longWaitWords(prow, problem);
    case 'stalled':
      return {
        title: `Plank is not starting jobs${onCluster(problem.cluster)}: ${problem.jobs.length} stalled`,
        cause: `Nothing blocks them. ${stallCause(prow, problem.cluster) ?? 'Plank is down, gets no answer or a 5xx when it creates their pods, or has another config than Berth'}.`,
        fix: "Check Plank's logs (prow-controller-manager) and the build cluster.",
      };
    case 'not-scheduled':
      return {
        title: `Prow's scheduler is not placing jobs: ${problem.jobs.length} stuck in scheduling`,
        cause: `The oldest has waited ${formatDuration(prow.now - (problem.since ?? prow.now))} for a build cluster to be picked. Plank starts no job before that.`,
        fix: 'Check that the scheduler controller is enabled in prow-controller-manager, and read its logs.',
      };
    case 'plank-down':
      return plankDownWords(prow, problem);
    case 'stuck-pods':
      return stuckPodsWords(prow, problem);
    case 'cluster-unreachable':
      return unreachableWords(problem);
    case 'pool-exhausted':
      return exhaustedPoolWords(problem);
    case 'overdue':
      return overdueWords(prow, problem);
    case 'abandoned':
      return {
        title: `${count(problem.jobs.length, 'job')} marked complete but still counted`,
        cause: 'Plank never looks at a job with a completionTime again, yet counts it by its state.',
        fix: 'Delete the ProwJob, or set its status.state to aborted.',
      };
    case 'global-limit': {
      const { holders, dominant, harm } = problem;
      const most = holders
        .slice(0, EXAMPLES)
        .map(({ name, jobs }) => `${name ?? 'hidden jobs'} (${jobs.length})`);
      return {
        title: `The global limit is reached: ${prow.totals.running} running of ${prow.totals.limit}`,
        cause: `Nothing else holds back ${count(harm.jobs, 'job')}, which will start in no fixed order. The most slots are held by ${listOf(most)}.`,
        fix: dominant
          ? limitDominantJob(dominant)
          : 'Wait for jobs to finish, or raise plank.max_concurrency.',
      };
    }
  }
}

function longWaitWords(prow: VisibleProw, { line, usualMs }: Problem & { kind: 'long-wait' }): Words {
  const usual =
    usualMs === null ? '' : ` Nine in ten jobs here have started within ${formatDuration(usualMs)}.`;
  const inQueue = line.kind === 'queue';
  const limit = inQueue ? `Its capacity is ${line.capacity}` : 'They wait under its own max_concurrency';
  const title = `${line.name ?? 'A hidden job'} has a long wait: ${backlogOf(prow, line)}`;
  const [first] = line.waiting();
  if (first && prow.verdictOf(first)?.reason === 'limit-unknown') {
    return {
      title,
      cause:
        'Its first job did not start, and the limits of that time are not on record. It may have been paused.',
      fix: 'Run berth import --from-git to add the past limits to the history.',
    };
  }
  return {
    title,
    cause: `${limit}, with ${line.runningCount} running.${usual}`,
    fix: unlessRejected(
      prow,
      line,
      `Abort the runs that are no longer needed, or raise ${inQueue ? 'the capacity' : "the job's max_concurrency"}.`,
    ),
  };
}

function overdueWords(
  prow: VisibleProw,
  { jobs, lines, cluster, overrun }: Problem & { kind: 'overdue' },
): Words {
  const first = jobs[0] as ShownJob;
  const name = first.visible ? first.name : capitalised(nameFor(first));
  const ran = `${name} has run for ${formatDuration(prow.now - heldSince(first))}, ${overrunClause(overrun)}`;
  const harms = [...groupBy(jobs, heldUpBy).values()].map(([job]) =>
    job === first
      ? heldUpSentence(first)
      : `So has ${nameFor(job as ShownJob)}. ${heldUpSentence(job as ShownJob)}`,
  );
  const subject =
    lines.length > 0
      ? `${count(jobs.length, 'slot')} held`
      : `${count(jobs.length, 'job')} ${jobs.length === 1 ? 'has' : 'have'} run`;
  return {
    title: `${subject} far too long${onCluster(cluster)}`,
    cause: [ran, ...harms].join(' '),
    fix: `Check ${overrun.basis === 'own' ? '' : 'in its log that it is stuck, and '}that the build cluster can be reached, then abort the job in Deck${lines.length > 0 ? ' to free its slot' : ''}.`,
  };
}
