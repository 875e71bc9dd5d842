import type { JobDetail, PullDetail } from '@/lib/api/answers';
import { jobName, pullName } from '@/lib/api/format';
import type { Context } from '@/lib/api/rows';
import { SECOND } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { AnswerState } from '../data/use-answer';
import { stateStyle } from '../ui/status-color';

export type Phase = 'waiting' | 'running' | 'passed' | 'failed' | 'aborted';

/** How far a job or a pull request has got, for the browser's tab and for notifications. */
export interface Progress {
  /** It names the run, so that the start of a replacement is news too. */
  readonly subject: string;
  readonly phase: Phase;
  /** A word or two for the tab's title. */
  readonly label: string;
  /** A notification's title and text. */
  readonly title: string;
  readonly body: string;
  /** A push aborts a run a moment before it creates the next, so this may not be the end. */
  readonly mayBeReplaced: boolean;
  readonly now: number;
}

/** Gives the answer only if it tells of the present. */
export function currentAnswer<Answer extends Context>({
  answer,
  error,
  failure,
}: AnswerState<Answer>): Answer | null {
  return answer && !error && !failure && !answer.past && !answer.source.stale ? answer : null;
}

const PHASES: ReadonlyMap<string, Phase> = new Map([
  ['triggered', 'waiting'],
  ['scheduling', 'waiting'],
  ['pending', 'running'],
  ['success', 'passed'],
  ['failure', 'failed'],
  ['error', 'failed'],
  ['aborted', 'aborted'],
]);

const withInstance = ({ instance }: Context, text: string): string =>
  instance ? `${instance}: ${text}` : text;

/** It is null for a state that Berth does not know. */
export function jobProgress(job: JobDetail): Progress | null {
  const phase = PHASES.get(job.state);
  if (!phase) return null;
  const { label } = stateStyle(job.state);
  const [pull] = job.pulls;
  return {
    subject: job.id,
    phase,
    label,
    title: `${phase === 'running' ? 'Started' : label}: ${jobName(job)}`,
    body: withInstance(job, pull ? `${pullName(pull)}. ${job.message}` : job.message),
    mayBeReplaced: phase === 'aborted' && job.type === 'presubmit',
    now: Date.parse(job.now),
  };
}

/** A pull request has started once none of its jobs waits, and has ended once none is active. */
export function pullProgress(detail: PullDetail): Progress {
  const { pull, waiting, running, passed, failed, items, total, caveat } = detail;
  const aborted = items.some(({ state, superseded }) => state === 'aborted' && !superseded);
  const unknown = items.some(({ state, superseded }) => !PHASES.has(state) && !superseded);
  const describe = (): Pick<Progress, 'phase' | 'label' | 'title'> => {
    if (waiting > 0) return { phase: 'waiting', label: `${waiting} waiting`, title: 'Waiting' };
    if (running > 0) return { phase: 'running', label: `${running} running`, title: 'All jobs have started' };
    if (failed > 0)
      return { phase: 'failed', label: `${failed} failed`, title: `${count(failed, 'job')} failed` };
    if (aborted || unknown || passed === 0)
      return { phase: 'aborted', label: 'Ended', title: 'Ended without all results' };
    // A filter or paging may be hiding an aborted run.
    if (items.length < total)
      return { phase: 'passed', label: 'None failed', title: 'Ended, and no job failed' };
    return { phase: 'passed', label: 'Passed', title: 'All jobs passed' };
  };
  const { phase, label, title } = describe();
  const counts = `${running} running, ${passed} passed, ${failed} failed.`;
  return {
    subject: pullName(pull),
    phase,
    label,
    title: `${title}: ${pullName(pull)}`,
    body: withInstance(detail, caveat ? `${counts} ${caveat}` : counts),
    mayBeReplaced: aborted && waiting === 0,
    now: Date.parse(detail.now),
  };
}

/** What the reader knows already. */
export interface Told {
  readonly progress: Progress;
  /** When an abort was first seen that has not been announced. */
  readonly abortSeenAt?: number;
}

const REPLACEMENT_GRACE_MS = 20 * SECOND;

/** Decides whether `progress` is news: a start or an end that the reader has not been told of. */
export function nextNews(told: Told, progress: Progress): { told: Told; announce: boolean } {
  const { subject, phase, mayBeReplaced, now } = progress;
  if (subject === told.progress.subject && phase === told.progress.phase)
    return { told: { progress }, announce: false };
  const abortSeenAt = told.abortSeenAt ?? now;
  if (mayBeReplaced && now - abortSeenAt < REPLACEMENT_GRACE_MS)
    return { told: { ...told, abortSeenAt }, announce: false };
  return { told: { progress }, announce: phase !== 'waiting' };
}
