import type { JobDetail } from '@/lib/api/answers';
import { BORROWED_RUN_TIME } from '@/lib/api/forecast-text';
import { forecastText, inRange, pullName, seconds } from '@/lib/api/format';
import { BASE_PATH, jobPath, webUrl, withQuery } from '@/lib/api/paths';
import type { JobRef, JobRow, Pull } from '@/lib/api/rows';
import { count, listOf } from '@/lib/domain/words';
import type { PageState } from '../data/page-state';
import { utcText } from '../ui/time';
import { bareUrl, codeSpan, plainSentence } from './chat-text';

const MAX_LISTED = 5;

const nameOf = ({ job }: JobRef): string => (job === null ? 'a hidden job' : codeSpan(job));

const describePull = (pull: Pull): string =>
  codeSpan(pullName(pull)) + (pull.author ? ` by ${codeSpan(pull.author)}` : '');

function pullLines({ pulls }: JobDetail): string[] {
  const lines = pulls.slice(0, MAX_LISTED).map((pull) => {
    const url = webUrl(pull.url);
    return `Pull request ${describePull(pull)}${url ? `: ${bareUrl(url)}` : '.'}`;
  });
  return pulls.length > MAX_LISTED
    ? [...lines, `And ${count(pulls.length - MAX_LISTED, 'more pull request')}.`]
    : lines;
}

/** `complete` is false if the answer may have left out some holders. */
function listHolders(holders: readonly JobRow[], complete: boolean): string {
  const names = holders
    .slice(0, MAX_LISTED)
    .map((job) => nameOf(job) + (job.pulls[0] ? ` (${describePull(job.pulls[0])})` : ''));
  const rest = holders.length - names.length;
  return listOf(rest > 0 ? [...names, `${complete ? '' : 'at least '}${rest} more`] : names);
}

function holdersLine({
  inTheWay,
  inTheWayTotal,
  heldMeanwhile,
  heldMeanwhileTotal,
}: JobDetail): string | null {
  const holders = inTheWay.filter(({ state }) => state === 'pending');
  if (holders.length > 0) return `Slots held by ${listHolders(holders, inTheWay.length === inTheWayTotal)}.`;
  if (heldMeanwhile.length === 0) return null;
  return `While it waited, slots were held by ${listHolders(heldMeanwhile, heldMeanwhile.length === heldMeanwhileTotal)}.`;
}

function caveats({ source }: JobDetail, { status, notices }: PageState): string[] {
  const offline = status === 'offline';
  return [
    offline && 'The page could not reach Berth, so this may be out of date.',
    offline && source.stale && 'The data was already stale.',
    // An error's detail is for the operator, and can be long.
    ...notices.map(({ severity, title, detail }) => (severity === 'info' ? `${title} ${detail}` : title)),
    source.partial &&
      !notices.some(({ kind }) => kind === 'partial') &&
      'Partial view. Some jobs may be missing.',
    source.kind === 'file' && 'This comes from a saved list.',
    source.kind === 'demo' && 'This comes from the demo, a simulated Prow.',
  ].filter((caveat) => caveat !== false);
}

/** A few lines about a job that read the same in a GitHub comment and in Slack. */
export function jobSummary(job: JobDetail, page: PageState, origin: string): string {
  const {
    instance,
    reason,
    message,
    forecast,
    noForecast,
    finish,
    noFinish,
    queueComment,
    replacedBy,
    source,
    past,
    now,
  } = job;
  const names = new Set([job.queue, job.job, ...job.inTheWay.map((other) => other.job)]);
  // An age in the address would mean another time to a later reader, so the link gives the time itself.
  const linkTo = ({ id }: JobRef): string =>
    bareUrl(origin + BASE_PATH + withQuery(jobPath(id), { at: past ? now : null }));
  const name = job.job === null ? 'A hidden job' : codeSpan(job.job);
  const waited = reason
    ? ` ${past ? 'had' : 'has'} waited ${seconds(job.waitedSeconds)} (${codeSpan(reason)})`
    : '';
  const lines = [
    ...caveats(job, page).map((caveat) => `Note: ${plainSentence(caveat)}`),
    plainSentence(message, names),
    job.pod && !job.pod.stuck && !past && plainSentence(job.pod.message, names),
    forecast && `${past ? 'It was then expected' : 'Expected'} to start ${forecastText(forecast, now)}.`,
    noForecast && `No forecast. ${plainSentence(noForecast.message, names)}`,
    finish &&
      `${past ? 'The result was then expected' : 'Result expected'} ${inRange(finish, now)}, by about ${utcText(finish.p50).replace(/:\d\d UTC/, ' UTC')}.`,
    finish?.borrowed && BORROWED_RUN_TIME,
    noFinish && !noForecast && `No forecast of its end. ${plainSentence(noFinish.message, names)}`,
    queueComment && `The config says: ${plainSentence(queueComment)}`,
    replacedBy && `Replaced by a newer run: ${linkTo(replacedBy)}`,
    holdersLine(job),
    ...pullLines(job),
    `As of ${utcText(past ? now : (source.observedAt ?? now))}: ${linkTo(job)}`,
  ];
  return [
    `${name}${instance ? ` on ${codeSpan(instance)}` : ''}${waited}`,
    ...lines.filter(Boolean).map((line) => `- ${line}`),
  ].join('\n');
}
