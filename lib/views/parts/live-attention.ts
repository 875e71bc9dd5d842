import type { Attention } from '@/lib/api/answers';
import type { HeldSlots, Problem } from '@/lib/diagnosis/problem';
import { type PodState, isContainerError } from '@/lib/domain/pod';
import { formatDuration } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { outsideSentence } from './lease-pools';
import { plankDownClause } from './plank-status';

export type Words = Pick<Attention, 'title' | 'cause' | 'fix'>;

const LINES_NAMED = 3;
const CHECK_PLANK = "Check Plank's logs (prow-controller-manager) and its access to the cluster.";

interface StuckWords {
  /** What one pod does, and what several do. */
  readonly verbs: readonly [string, string];
  readonly cause: (detail: string | null) => string;
  readonly fix: string;
}

const STUCK_WORDS: Readonly<Partial<Record<PodState, StuckWords>>> = {
  unschedulable: {
    verbs: ['has no node', 'have no node'],
    cause: (message) =>
      message ? `The scheduler says: ${message.replace(/[.,\s]*$/, '.')}` : 'The scheduler finds no node.',
    fix: "Add nodes, or correct the job's requests, node selector or tolerations.",
  },
  'image-pull-failing': {
    verbs: ['cannot pull its image', 'cannot pull their images'],
    cause: (image) => `The kubelet cannot pull ${image ?? 'the image'}.`,
    fix: "Check the image's name, the registry and its credentials.",
  },
  starting: {
    verbs: ['is slow to start', 'are slow to start'],
    cause: (container) =>
      `Half of the time that Plank allows has gone${container ? `, and ${container} still runs` : ''}.`,
    fix: "Look at the pod's events and the logs of its init containers.",
  },
  uploading: {
    verbs: ['is still uploading', 'are still uploading'],
    cause: () => 'The tests ended long ago, and the sidecar still runs.',
    fix: "Look at the sidecar's log, and at the size of the artifacts.",
  },
  finished: {
    verbs: ['has ended unreported', 'have ended unreported'],
    cause: () => 'Plank should end a job within seconds of its pod.',
    fix: CHECK_PLANK,
  },
  missing: {
    verbs: ['is missing', 'are missing'],
    cause: () => 'Plank should create a lost pod again within seconds.',
    fix: `${CHECK_PLANK} Check that Berth's context of this name is the same cluster as Plank's.`,
  },
  // A pod that is unknown for any other reason is never called stuck.
  unknown: {
    verbs: ['seems to have lost its node', 'seem to have lost their nodes'],
    cause: () => 'The cluster no longer counts the pod as ready, and its kubelet has said nothing.',
    fix: 'Check the node. If it is gone, force the deletion of the pod to free the slot. Plank usually ends the job in error, so it needs a rerun.',
  },
};

const CONTAINER_ERROR_WORDS: StuckWords = {
  verbs: ['cannot start a container', 'cannot start a container'],
  cause: () => 'The kubelet has tried, and failed.',
  fix: "Look at the pod's events. A Secret or ConfigMap that the job needs is often missing.",
};

function slotsText({ line: { name, capacity }, slots }: HeldSlots): string {
  const owner = `${name ?? 'a hidden job'}'s`;
  return capacity === 1 ? `${owner} only slot` : `${slots} of ${owner} ${capacity} slots`;
}

function giveUpSentence(prow: VisibleProw, jobs: readonly ShownJob[]): string {
  const first = jobs.reduce(
    (soonest, job) => Math.min(soonest, prow.pods.of(job)?.givesUpAt ?? Infinity),
    Infinity,
  );
  if (first === Infinity) return '';
  const which = jobs.length === 1 ? 'it' : 'the first';
  return first > prow.now
    ? ` Plank will give up on ${which} in ${formatDuration(first - prow.now)}.`
    : ` Plank was due to give up on ${which} ${formatDuration(prow.now - first)} ago.`;
}

export function stuckPodsWords(prow: VisibleProw, problem: Problem & { kind: 'stuck-pods' }): Words {
  const { jobs, cluster, pod, held } = problem;
  const { verbs, cause, fix } = isContainerError(pod.cause)
    ? CONTAINER_ERROR_WORDS
    : (STUCK_WORDS[pod.state] as StuckWords);
  const one = jobs.length === 1;
  const pods = count(jobs.length, 'pod');
  const subject =
    cluster === null ? `${pods} of ${one ? 'a hidden job' : 'hidden jobs'}` : `${cluster}: ${pods}`;
  const slots = held.slice(0, LINES_NAMED).map(slotsText);
  if (held.length > LINES_NAMED) slots.push(`slots of ${count(held.length - LINES_NAMED, 'more line')}`);
  const holding = held.length > 0 ? `, and ${one ? 'holds' : 'hold'} ${listOf(slots)}` : '';
  const plankIsCause = prow.plank.alive === false && (pod.state === 'finished' || pod.state === 'missing');
  return {
    title: `${subject} ${verbs[one ? 0 : 1]}${pod.cause ? ` (${pod.cause})` : ''}${holding}`,
    cause: plankIsCause ? `${plankDownClause(prow)}.` : cause(pod.detail) + giveUpSentence(prow, jobs),
    fix,
  };
}

export const plankDownWords = ({ now }: VisibleProw, { since }: Problem): Words => ({
  title: 'Plank is down: no job starts or ends',
  cause: `It last renewed its Lease ${formatDuration(now - (since ?? now))} ago, where every 2 seconds is usual.`,
  fix: 'Check the pods and logs of the prow-controller-manager Deployment.',
});

export function unreachableWords({ cluster, jobs, error }: Problem & { kind: 'cluster-unreachable' }): Words {
  const running = jobs.length > 0 ? `, with ${count(jobs.length, 'job')} running there` : '';
  return {
    title: `${cluster} cannot be reached${running}`,
    cause: error ?? '',
    fix: 'If Plank cannot reach it either, no job there starts, ends or times out.',
  };
}

export function exhaustedPoolWords({ line, type, use }: Problem & { kind: 'pool-exhausted' }): Words {
  const { waiting, total, inUse, cleaning, heldOutside } = use;
  const counts = `Of its ${count(total, 'lease')}, ${inUse} in use and ${cleaning} being cleaned leave none free.`;
  const fixes = [
    heldOutside > 0 && 'put every job that leases from it in the queue',
    cleaning > 0 && "check boskos's janitor",
    'add leases',
  ];
  return {
    title: `${type} has no free lease: ${count(waiting.length, 'running job')} in ${line.name} probably ${waiting.length === 1 ? 'waits' : 'wait'} for one`,
    cause: [counts, outsideSentence(use)].filter(Boolean).join(' '),
    fix: `More slots would not help: ${fixes.filter(Boolean).join(', or ')}.`,
  };
}
