import type { JobDetail } from '@/lib/api/answers';
import { changeWithCommit } from '@/lib/api/change-text';
import { BORROWED_RUN_TIME } from '@/lib/api/forecast-text';
import {
  between,
  descriptionText,
  forecastText,
  inRange,
  jobName,
  placeName,
  pullName,
  seconds,
} from '@/lib/api/format';
import { POD_LABELS } from '@/lib/api/live-format';
import { contextOf } from '@/lib/views/parts/context';
import type { Results } from '@/lib/views/pull';
import { whyView } from '@/lib/views/why';
import { count } from '@/lib/domain/words';
import type { Flags } from './flags';
import { jobTable, paintJob } from './job-table';
import { readOnce } from './open-instance';
import { type Screen, paragraph, printAnswer } from './terminal';

/** The job's own sentence has already told of a pod that is stuck. */
function podText({ pod, now }: JobDetail): string | null {
  if (!pod) return null;
  const since = pod.since ? ` for ${between(pod.since, now)}` : '';
  const deadline = pod.givesUpAt ? ` Plank's deadline for its start is ${pod.givesUpAt}.` : '';
  return `Doing: ${POD_LABELS[pod.state]}${since}.${pod.stuck ? '' : ` ${pod.message}`}${deadline}`;
}

function jobLines(screen: Screen, job: JobDetail): string[] {
  const { bold, dim, red, green } = screen.colors;
  const {
    forecast,
    noForecast,
    finish,
    noFinish,
    inTheWay,
    inTheWayTotal,
    heldMeanwhile,
    queueDefinedAt,
    now,
  } = job;
  const facts = [
    job.id,
    job.type,
    ...job.pulls.map(pullName),
    job.reason && `waiting for ${seconds(job.waitedSeconds)}`,
  ];
  const say = (text: string | false | null, lead = ''): string[] =>
    text ? paragraph(screen, text, lead) : [];
  const [passes, blocks] = job.past ? ['  Passed   ', '  Blocked  '] : ['  Passes  ', '  Blocks  '];
  const inner = { ...screen, width: screen.width - 2 };
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return [
    ...paragraph(screen, jobName(job), '', bold),
    ...paragraph(screen, facts.filter(Boolean).join(', '), '', dim),
    ...paragraph(screen, `${job.reason ?? job.state}: ${job.message}`, '', paintJob(screen, job)),
    ...say(podText(job)),
    ...say(descriptionText(job)),
    ...say(job.replacedBy && `A newer run took its place: ${job.replacedBy.id}`),
    ...say(job.queueChange && changeWithCommit(job.queueChange, job)),
    ...say(job.queueComment && `The config says: ${job.queueComment}`),
    ...say(forecast && `Expected to start ${forecastText(forecast, now)}.`),
    ...say(noForecast && `No forecast. ${noForecast.message}`),
    ...say(finish && `Expected to finish ${forecastText(finish, now)}.`),
    ...say(finish?.borrowed === true && BORROWED_RUN_TIME),
    ...say(!noForecast && noFinish && `No forecast of its end. ${noFinish.message}`),
    ...(job.gates.length > 0 ? ['', job.past ? 'Gates then' : 'Gates'] : []),
    ...job.gates.flatMap(({ gate, passed, title, detail }) => [
      ...say(`${title}: ${detail}`, passed ? green(passes) : red(blocks)),
      ...say(
        gate === 'queue' &&
          job.reason === 'queue-paused' &&
          queueDefinedAt &&
          `Set at ${placeName(queueDefinedAt)}`,
        ' '.repeat(blocks.length),
      ),
    ]),
    ...(inTheWay.length > 0 ? ['', 'In the way', ...indented(jobTable(inner, inTheWay, now))] : []),
    ...say(inTheWayTotal > inTheWay.length && `and ${inTheWayTotal - inTheWay.length} more`, '  '),
    ...say(
      heldMeanwhile.length > 0 &&
        `Held the slots meanwhile: ${[...new Set(heldMeanwhile.map(jobName))].join(', ')}`,
    ),
    ...(job.advice.length > 0 ? ['', 'What to do'] : []),
    ...job.advice.flatMap((advice) => say(advice, '  ')),
  ];
}

function resultsText({ resultsBy, lastJob, noResultsBy, lastJobBorrows }: Results, now: string): string {
  const name = lastJob ? jobName(lastJob) : '';
  const borrowed = lastJobBorrows ? ` ${BORROWED_RUN_TIME}` : '';
  if (resultsBy)
    return `All results ${inRange(resultsBy, now)}. The last is likely to be ${name}.${borrowed}`;
  return noResultsBy
    ? `Berth cannot say when all results will be in, because of ${name}. ${noResultsBy.message}`
    : 'All its jobs have ended.';
}

export async function runWhy(ref: string, flags: Flags): Promise<void> {
  const prow = await readOnce(flags);
  const { jobs, total, results } = await whyView(prow, ref);
  if (total > jobs.length && (flags.output === 'json' || !jobs.at(-1)?.superseded))
    process.stderr.write(
      `note: These are the first ${jobs.length} of ${total} jobs. berth status lists all.\n`,
    );
  printAnswer(contextOf(prow), flags.output, jobs, (screen) => {
    if (jobs.length === 0) return ['Nothing is waiting in this queue.'];
    const rule = ['', screen.colors.dim('─'.repeat(Math.min(screen.width, 60))), ''];
    const current = jobs.filter(({ superseded }) => !superseded);
    // Earlier runs come last, so once there is one, all that were left out are earlier too.
    const earlier = current.length < jobs.length ? total - current.length : 0;
    return [
      ...(results
        ? [
            ...paragraph(screen, resultsText(results, contextOf(prow).now), '', screen.colors.bold),
            ...(results.caveat ? paragraph(screen, results.caveat, '', screen.colors.dim) : []),
            ...rule,
          ]
        : []),
      ...current.flatMap((job, index) => [...(index > 0 ? rule : []), ...jobLines(screen, job)]),
      ...(earlier > 0
        ? [
            ...rule,
            `And ${count(earlier, 'earlier run')}, which ${total > jobs.length ? "the pull request's page" : '-o json'} lists.`,
          ]
        : []),
    ];
  });
}
