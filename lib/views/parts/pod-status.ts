import type { PodCounts, PodStatus } from '@/lib/api/live';
import { POD_STATES, TERMINATING } from '@/lib/domain/pod';
import { formatDuration } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownPod } from '@/lib/visibility/visible-pods';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { maybeTimestamp } from './units';

export function podStatus(prow: VisibleProw, job: ShownJob): PodStatus | null {
  const pod = prow.pods.of(job);
  if (!pod) return null;
  const { state, since, givesUpAt, stuck, createdAt } = pod;
  const recreated =
    pod.recreated && createdAt !== null
      ? `Its first pod was lost, and this one was created ${formatDuration(prow.now - createdAt)} ago.`
      : null;
  return {
    state,
    message: [podSentence(prow, job, pod), stuck && giveUpSentence(prow, pod), recreated]
      .filter(Boolean)
      .join(' '),
    since: maybeTimestamp(since),
    givesUpAt: maybeTimestamp(givesUpAt),
    stuck,
  };
}

export function podCounts(prow: VisibleProw, jobs: readonly ShownJob[]): PodCounts {
  const counts = Object.fromEntries(POD_STATES.map((state) => [state, 0])) as PodCounts;
  for (const job of jobs) {
    const pod = prow.pods.of(job);
    if (pod) counts[pod.state]++;
  }
  return counts;
}

function giveUpSentence({ now }: VisibleProw, { givesUpAt }: ShownPod): string | null {
  if (givesUpAt === null) return null;
  return givesUpAt > now
    ? `Unless that changes, Plank will give up on it in ${formatDuration(givesUpAt - now)}.`
    : `Plank was due to give up on it ${formatDuration(now - givesUpAt)} ago.`;
}

function podSentence(prow: VisibleProw, job: ShownJob, pod: ShownPod): string {
  const { cause, detail, withheld } = pod;
  const inBrackets = cause === null ? '' : ` (${cause})`;
  const note = (what: string): string =>
    withheld ? ` ${what} may name a hidden job, so it is withheld.` : '';
  switch (pod.state) {
    case 'unschedulable':
      return detail
        ? `No node takes its pod: ${detail.replace(/[.,\s]*$/, '.')}`
        : `No node takes its pod${inBrackets}.${note("The scheduler's message")}`;
    case 'image-pull-failing':
      return `Its pod cannot pull ${detail ? `the image ${detail}` : 'an image'}.${note('The image')}`;
    case 'starting':
      if (detail) return `Its pod is in the init container ${detail}.`;
      return pod.createdAt === null ? 'Its pod is being created.' : `Its pod is starting${inBrackets}.`;
    case 'testing':
      return 'Its tests are running.';
    case 'uploading':
      return 'Its tests have ended, and the sidecar is uploading logs and artifacts.';
    case 'finished':
      if (detail === TERMINATING) return 'Its pod is being deleted, so Plank will end the job in error.';
      return `Its pod has ended${inBrackets}, and Plank has not yet said so.`;
    case 'missing':
      return 'Its cluster has no pod for it. Plank should create one again.';
    case 'unknown':
      return unknownSentence(prow, job, pod);
  }
}

function unknownSentence(prow: VisibleProw, job: ShownJob, { doubt }: ShownPod): string {
  if (doubt === 'past') return 'Berth keeps no record of past pods.';
  if (doubt === 'node-lost') return 'Its cluster seems to have lost touch with the node of its pod.';
  if (doubt === 'stale-jobs')
    return 'Its pod is over or gone, and the job may have ended since the data went stale.';
  if (!job.visible) return 'Berth cannot read the pods of its cluster.';
  const { status, error } = prow.pods.healthOf(job.cluster) ?? {};
  if (status === 'loading') return `Berth is still loading the pods of ${job.cluster}.`;
  if (status === 'not-configured') return `No --build-kubeconfig has a context named ${job.cluster}.`;
  return `Its cluster ${job.cluster} cannot be read now. ${error}`;
}
