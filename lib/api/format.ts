import type { QueueState, Reason } from '@/lib/domain/reasons';
import { CONFIG_RELOAD } from '@/lib/domain/limits';
import { MINUTE, SECOND, formatDuration } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { JobDetail } from './answers';
import type { ReplayFigures, WhatIf } from './history';
import type { Forecast, JobRef, JobRow, LineRow, Place, Pull, Range } from './rows';

// Wording that the pages and the terminal share.

export const REASON_LABELS: Readonly<Record<Reason, string>> = {
  'other-agent': 'Other agent',
  scheduling: 'Scheduling',
  abandoned: 'Abandoned',
  'queue-undefined': 'Queue undefined',
  'queue-paused': 'Queue paused',
  'job-limit': 'Job limit',
  'queue-full': 'Queue full',
  'behind-older': 'Behind older',
  'global-limit': 'Global limit',
  'limit-unknown': 'Limit unknown',
  stalled: 'Stalled',
  ready: 'Ready',
};

export const QUEUE_STATE_LABELS: Readonly<Record<QueueState, string>> = {
  unknown: 'Unknown',
  undefined: 'Undefined',
  paused: 'Paused',
  unlimited: 'Unlimited',
  'over-capacity': 'Over capacity',
  full: 'Full',
  open: 'Open',
};

export const jobName = ({ job }: Pick<JobRef, 'job'>): string => job ?? 'a hidden job';

/** Enough of a ProwJob's name to tell it apart, and to look it up by. */
export const shortId = (id: string): string => (/^[\da-f]{8}-[\da-f-]{27}$/.test(id) ? id.slice(0, 8) : id);

export const pullName = ({ org, repo, number }: Pull): string => `${org}/${repo}#${number}`;

export const placeName = ({ file, line }: Place): string => `${file}:${line}`;

export const positionName = ({ position, tied }: JobRow): string =>
  position === null ? '–' : `${position}${tied ? '=' : ''}`;

export const slotsInUse = ({ running, capacity, freeSlots }: LineRow): string =>
  freeSlots === null ? `${running} running` : `${running} running of ${capacity}`;

export const between = (from: string, to: string): string =>
  formatDuration(Date.parse(to) - Date.parse(from));

export const seconds = (amount: number | null): string =>
  amount === null ? '–' : formatDuration(amount * SECOND);

export const percent = (fraction: number | null): string =>
  fraction === null ? '–' : `${Math.round(fraction * 100)}%`;

/** `20–45 min` or `1h10m–2h30m`, rounded outwards so as to claim no false precision. */
export function span(lowMs: number, highMs: number): string {
  const step = highMs > 30 * MINUTE ? 5 : 1;
  const lowStep = lowMs < step * MINUTE ? 1 : step;
  const low = Math.max(0, Math.floor(lowMs / MINUTE / lowStep) * lowStep);
  const high = Math.max(1, Math.ceil(highMs / MINUTE / step) * step);
  const inMinutes = high <= 90;
  const [from, to] = inMinutes ? [low, `${high} min`] : [low, high].map((at) => formatDuration(at * MINUTE));
  if (low === 0) return `under ${to}`;
  return low === high ? `about ${to}` : `${from}–${to}`;
}

/** `in 20–45 min` */
export function inRange({ p10, p90 }: Range, now: string): string {
  const clock = Date.parse(now);
  return `in ${span(Date.parse(p10) - clock, Date.parse(p90) - clock)}`;
}

/** `in 20–45 min, from 41 runs`. A forecast that goes by a pod rests on no runs. */
export const forecastText = (forecast: Forecast, now: string): string =>
  inRange(forecast, now) + (forecast.samples > 0 ? `, from ${count(forecast.samples, 'run')}` : '');

/** When the queue's next job should start; null where nobody can say. */
export function nextStartText(queue: LineRow, now: string): string | null {
  if (queue.nextStart) return inRange(queue.nextStart, now);
  return queue.admitsNow ? 'slot free' : null;
}

/** Whether a waiting job may start before Plank has loaded a pause merged now, and so outlast `idleBy`. */
export const mayStartBeforePause = ({ nextStart }: LineRow, now: string): boolean =>
  nextStart !== null && Date.parse(nextStart.p10) < Date.parse(now) + CONFIG_RELOAD;

export const PAUSE_CAVEAT = `It will be later if a job starts in the ${CONFIG_RELOAD / MINUTE} minutes that Plank may take to load a change.`;

/** What Plank and the Jenkins operator write for every job. An aborted job keeps that of its last state. */
const ROUTINE_DESCRIPTION = /^(Jenkins job|Job) (triggered|running|succeeded|failed|aborted)\.$/;

/** Prow's description of a job that no longer waits, unless it says no more than a state does. */
export const descriptionText = ({
  reason,
  description,
}: Pick<JobDetail, 'reason' | 'description'>): string | null =>
  reason || !description || ROUTINE_DESCRIPTION.test(description) ? null : `Prow says: ${description}`;

/** Prow has no setting that pauses one job. */
export const HOW_TO_STOP_RUNS = 'A max_concurrency of 0 is no limit, so stop whatever triggers the job.';

export const lineName = ({ name }: Pick<LineRow, 'name'>): string => name ?? 'a hidden job';

/** `8 in 10 recent forecasts here came true` */
export const scoreText = ({ forecasts, cameTrue }: NonNullable<LineRow['score']>): string =>
  `${Math.round((10 * cameTrue) / forecasts)} in 10 recent forecasts here came true`;

export function wouldStartText(answer: WhatIf): string {
  const { waiting, wouldStartTotal, wouldStartComplete, onlyIfRetriggered, past } = answer;
  if (waiting === 0) return past ? 'Nothing was waiting then.' : 'Nothing is waiting now.';
  const wouldStart = past ? 'would have started' : 'would start';
  if (wouldStartComplete && wouldStartTotal === 0) return `No waiting job ${wouldStart} at once.`;
  const condition = onlyIfRetriggered ? `If all ${past ? 'had been' : 'were'} retriggered, ` : '';
  const atLeast = wouldStartComplete ? '' : condition ? 'at least ' : 'At least ';
  const starters = `${condition}${atLeast}${wouldStartTotal.toLocaleString('en-US')}`;
  return `${starters} of ${count(waiting, 'waiting job')} ${wouldStart} at once.`;
}

export function replayText({ jobs, window, complete, guessedRuns, past }: WhatIf): string {
  const played = `A replay of ${count(jobs, 'run')} from the ${past ? 'preceding' : 'last'} ${between(window.from, window.to)}`;
  const cut = complete ? '' : ': only the oldest, as there are too many to play';
  const guessed =
    guessedRuns > 0 ? ` Run times are estimated for ${guessedRuns} with no full run on record.` : '';
  return `${played}${cut}.${guessed}`;
}

/** A replay's waits leave most of these jobs out, so this goes wherever those are shown. */
export const neverStartedText = ({ neverStarted, neverStartedWaitSeconds }: ReplayFigures): string =>
  neverStarted === 0 ? '0' : `${neverStarted}, waiting up to ${seconds(neverStartedWaitSeconds)}`;

export function clearText({ capacity, drainSeconds, noDrain, onlyIfRetriggered, past }: WhatIf): string {
  if (capacity === 0) return 'At capacity 0 the backlog never clears.';
  if (!drainSeconds) return `No estimate of when the backlog would clear. ${noDrain?.message ?? ''}`;
  const subject = onlyIfRetriggered ? 'Once retriggered, the backlog' : 'The backlog';
  return `${subject} would ${past ? 'have cleared' : 'clear'} in ${span(drainSeconds.p10 * SECOND, drainSeconds.p90 * SECOND)}.`;
}
