import { ApiError } from '@/lib/api/api-error';
import { inRange } from '@/lib/api/format';
import type { Context, JobRow } from '@/lib/api/rows';
import type { WaitGoal } from '@/lib/api/wait';
import {
  type PullAddress,
  ofOtherCommits,
  runsOfPull,
  supersededAmong,
  withoutBatches,
} from '@/lib/diagnosis/pull-runs';
import { isActive, isFinished, isWaiting } from '@/lib/domain/job';
import { startOf } from '@/lib/domain/run-interval';
import { count } from '@/lib/domain/words';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { findLine } from './parts/find-line';
import { jobRows } from './parts/job-rows';
import { lineRows } from './parts/line-rows';
import { isFound, resolveRef } from './parts/resolve-ref';
import { nameFor, stateSentence } from './parts/sentences';
import { hiddenJobsCaveat, leaseCaveat, resultsOf } from './pull';
import { notFound } from './why';

/** What to follow. A pull request's jobs are looked up afresh each time, so that a replacement takes a run's place. */
export type WaitTarget =
  | { readonly kind: 'queue'; readonly name: string }
  | { readonly kind: 'jobs'; readonly ids: readonly string[] }
  | { readonly kind: 'pull'; readonly pull: PullAddress; readonly ignored: ReadonlySet<string> };

export interface WaitProgress extends Context {
  readonly outcome: 'reached' | 'impossible' | 'pending';
  /** The outcome rests on a run of a pull request that was aborted, and whose replacement may not be there yet. */
  readonly unlessReplaced: boolean;
  readonly message: string;
  readonly jobs: readonly JobRow[];
}

/** Throws an ApiError if the REF leads nowhere, or to something that the goal does not apply to. */
export function waitTarget(prow: VisibleProw, ref: string, goal: WaitGoal): WaitTarget {
  const matches = resolveRef(prow, ref);
  const { queues, pulls, jobs } = matches;
  if (goal === 'idle') {
    if (queues.length === 0 && isFound(matches))
      throw new ApiError('bad-request', `--for idle takes a queue, and "${ref.trim()}" is not one.`);
    const { name, state, runningCount } = queues[0] ?? findLine(prow, { kind: 'queue', name: ref });
    // A misspelt name would be idle at once, and the script that waits may then turn the machines off.
    if (state === 'undefined' && runningCount === 0) {
      throw new ApiError(
        'not-found',
        `No queue is named "${name}", though jobs wait for one. Names are case-sensitive.`,
      );
    }
    return { kind: 'queue', name };
  }
  const [pull, another] = pulls;
  if (another)
    throw new ApiError('bad-request', `Several pull requests match "${ref.trim()}". Give it as org/repo#12.`);
  if (pull) {
    const ignored = [...ofOtherCommits(runsOfPull(prow, pull), pull)].map(({ id }) => id);
    return { kind: 'pull', pull, ignored: new Set(ignored) };
  }
  if (queues.length + jobs.length === 0) throw notFound(prow, ref);
  // A name with no active run leads to its last few, and only the newest of those is of interest.
  const named = jobs.some(isActive) ? jobs : jobs.slice(0, 1);
  const all = [...named, ...queues.flatMap((queue) => [...queue.running(), ...queue.waiting()])];
  return { kind: 'jobs', ids: [...new Set(all.map(({ id }) => id))] };
}

function jobsOf(prow: VisibleProw, target: WaitTarget & { kind: 'jobs' | 'pull' }): (ShownJob | undefined)[] {
  if (target.kind === 'jobs') return target.ids.map((id) => prow.search.byId(id));
  const runs = withoutBatches(runsOfPull(prow, target.pull));
  const superseded = supersededAmong(runs, target.pull);
  const current = runs.filter((run) => !superseded.has(run) && !target.ignored.has(run.id));
  return current.length > 0 ? current : [undefined];
}

const GOALS = {
  start: { verb: 'started', isReached: (job: ShownJob) => startOf(job) !== null },
  finish: { verb: 'ended', isReached: (job: ShownJob) => isFinished(job) },
  success: { verb: 'succeeded', isReached: (job: ShownJob) => job.state === 'success' },
};

/** An active job that is marked complete is one that Plank will never look at again. */
const canMoveOn = (job: ShownJob): boolean => !isFinished(job) && job.completedAt === null;

type Judgement = Pick<WaitProgress, 'outcome' | 'message'>;

async function progressOfJobs(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
  goal: keyof typeof GOALS,
): Promise<Judgement> {
  const { verb, isReached } = GOALS[goal];
  const left = jobs.filter((job) => !isReached(job));
  const [only] = jobs.length === 1 ? jobs : [];
  const lost = left.find((job) => !canMoveOn(job));
  if (lost) {
    const cause = isWaiting(lost)
      ? 'It is marked complete, so it will never start.'
      : stateSentence(prow, lost);
    return { outcome: 'impossible', message: `${nameFor(lost)}: ${cause}` };
  }
  if (left.length === 0) {
    const all =
      jobs.length === 0 ? 'No job is running or waiting there.' : `All ${jobs.length} jobs have ${verb}.`;
    return { outcome: 'reached', message: only ? `${nameFor(only)}: ${stateSentence(prow, only)}` : all };
  }
  const [row] = (await jobRows(prow, left)).sort((a, b) =>
    (b.forecast?.p50 ?? '~').localeCompare(a.forecast?.p50 ?? '~'),
  );
  const range = goal === 'start' ? row?.forecast : (await resultsOf(prow, left)).resultsBy;
  const expected = range
    ? ` Expected to ${goal === 'start' ? 'start' : 'finish'} ${inRange(range, contextOf(prow).now)}.`
    : '';
  const state = only
    ? row?.message
    : `${jobs.length - left.length} of ${count(jobs.length, 'job')} have ${verb}.`;
  // One job's own sentence has this already.
  const caveat = range && !only ? leaseCaveat(prow, left) : null;
  return { outcome: 'pending', message: `${state}${expected}${caveat ? ` ${caveat}` : ''}` };
}

/** A queue is idle once nothing runs in it and nothing is about to, so a paused one may still have jobs waiting. */
async function progressOfQueue(prow: VisibleProw, name: string): Promise<Judgement> {
  const queue = prow.queue(name);
  const idle = prow.source.partial
    ? `Nothing that Berth can see is running in ${name}, but this view may lack some jobs.`
    : `${name} is idle.`;
  const abandoned = queue?.running().find((job) => !canMoveOn(job));
  if (abandoned) {
    const message = `${nameFor(abandoned)} is marked complete, so it holds its slot until it is deleted.`;
    return { outcome: 'impossible', message };
  }
  const scheduling = prow.waitingOutsideQueues().filter((job) => job.queue === name && job.runByPlank);
  const waiting = [...(queue?.waiting() ?? []), ...scheduling].filter(canMoveOn);
  const running = queue?.runningCount ?? 0;
  const closed = !queue || queue.state === 'paused' || queue.state === 'undefined';
  const expected = closed ? 0 : waiting.length;
  if (queue && running + expected > 0) {
    const [row] = await lineRows(prow, [queue]);
    const forecast =
      row?.idleBy && expected === 0
        ? ` Expected to be idle ${inRange(row.idleBy, contextOf(prow).now)}.`
        : '';
    const more = expected > 0 ? `, and ${expected} more will start unless it is paused` : '';
    return { outcome: 'pending', message: `${name} has ${running} running${more}.${forecast}` };
  }
  if (queue && waiting.length > 0 && prow.mayStillAdmit(queue)) {
    const message = `Nothing is running in ${name}, but Plank may not have loaded its pause, and jobs are waiting.`;
    return { outcome: 'pending', message };
  }
  return { outcome: 'reached', message: idle };
}

export async function waitProgress(
  prow: VisibleProw,
  target: WaitTarget,
  goal: WaitGoal,
): Promise<WaitProgress> {
  const found = target.kind === 'queue' ? (prow.queue(target.name)?.running() ?? []) : jobsOf(prow, target);
  const jobs = found.filter((job) => job !== undefined);
  let judgement: Judgement;
  if (target.kind === 'queue') judgement = await progressOfQueue(prow, target.name);
  else if (jobs.length < found.length)
    judgement = { outcome: 'impossible', message: 'A job was deleted before it got that far.' };
  else judgement = await progressOfJobs(prow, jobs, goal as keyof typeof GOALS);
  // What has happened to a job stays so, but a queue or a pull request may have had new jobs since.
  if (prow.source.stale && (target.kind !== 'jobs' || judgement.outcome === 'pending'))
    judgement = { outcome: 'pending', message: 'The data is stale, so Berth cannot tell yet.' };
  if (prow.countsNoJob)
    judgement = {
      outcome: 'pending',
      message: 'No ProwJob is in the namespace of the config, so Berth cannot tell.',
    };
  const caveat = target.kind === 'pull' && judgement.outcome === 'reached' && hiddenJobsCaveat(prow);
  if (caveat) judgement = { ...judgement, message: `${judgement.message} ${caveat}` };
  return {
    ...contextOf(prow),
    ...judgement,
    unlessReplaced: target.kind === 'pull' && jobs.some(({ state }) => state === 'aborted'),
    jobs: await jobRows(prow, jobs),
  };
}
