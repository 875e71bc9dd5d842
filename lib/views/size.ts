import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { ApiError } from '@/lib/api/api-error';
import type { ReplayPoint } from '@/lib/api/history';
import type { ListRequest } from '@/lib/api/parameters';
import type { Edit, PoolNames, Size } from '@/lib/api/plan';
import type { LineLink } from '@/lib/api/rows';
import { SKIPPED_PERIODICS, runsInWindow } from '@/lib/domain/estimate';
import { leasesAt } from '@/lib/domain/lease-demand';
import { NO_LIMIT } from '@/lib/domain/limits';
import { SECOND, toTimestamp } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { ChosenTraffic } from '@/lib/visibility/visible-plans';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { matchesWildcard } from './parts/filters';
import { aboutLine, findLine } from './parts/find-line';
import { doubtsAboutData } from './parts/missing';
import { pageOf } from './parts/paging';
import { recallLimit } from './parts/recall';
import { capacityEdit, jobEdits, jobLimitEdits } from './plan-edits';
import { earlierRunsText, notesOnRecord } from './replay';
import { figuresOf, pointOf } from './replay-point';
import { type LineTraffic, trafficOf } from './replay-traffic';
import { curveCapacities, meetsTarget, smallestCapacity } from './size-search';
import { type Sizing, caveatsOf, jobsThatFit, limitingPool, obstacleOf, verdictOf } from './size-text';

export interface SizeRequest {
  /** The target, in milliseconds. */
  readonly p90: number;
  /** Whole job names with commas between, in which `*` stands for anything. */
  readonly jobs?: string;
  readonly pool?: string;
}

const DEFAULT_QUEUE_NAME = 'new-queue';
const NAMED_POOLS = 10;
const NO_CHOICE = { matches: null, pool: null };

/** A job with no `max_concurrency` can be sized too, to find its first. */
async function lineToSize(prow: VisibleProw, ref: LineLink): Promise<ShownLine> {
  if (ref.kind === 'job') await recallLimit(prow, ref.name);
  if (ref.kind === 'queue' || prow.jobLimit(ref.name)) return findLine(prow, ref);
  const run = prow.search.find('name', ref.name).find(({ name }) => name === ref.name);
  return run ? prow.runsOf(run) : findLine(prow, ref);
}

/** The words are the same for a pool that does not exist and one that only hidden jobs lease. */
function refuseUnknownPool({ config }: VisibleProw, pool: string): void {
  const known = config.plans.poolNames();
  if (known.includes(pool)) return;
  const more = known.length > NAMED_POOLS ? [`${known.length - NAMED_POOLS} more`] : [];
  const hint = {
    loading: 'Berth is still reading the job definitions.',
    absent: 'Give Berth --release-repo, or --job-config-path, so that it can see what jobs lease.',
    loaded: known.length > 0 ? `Jobs lease ${listOf([...known.slice(0, NAMED_POOLS), ...more])}.` : '',
  }[config.jobTree];
  throw new ApiError('not-found', `No job is known to lease that pool. ${hint}`.trim());
}

async function chosenTraffic(prow: VisibleProw, queue: string, request: SizeRequest): Promise<ChosenTraffic> {
  const patterns = request.jobs?.split(/[\s,]+/).filter(Boolean) ?? [];
  const pool = request.pool ?? null;
  if (pool !== null) refuseUnknownPool(prow, pool);
  const matches = (name: string): boolean => patterns.some((pattern) => matchesWildcard(name, pattern));
  const { to } = await prow.history.window();
  const traffic = await prow.config.plans.trafficWith(queue, { matches, pool }, to);
  if (traffic.matched) return traffic;
  const sentences = [
    'No job has such a name.',
    ...doubtsAboutData(prow),
    'A pattern must match the whole name, so begin and end it with * to match a part. It never matches a hidden job.',
  ];
  throw new ApiError('not-found', sentences.join(' '));
}

function editsOf(prow: VisibleProw, sizing: Sizing, chosen: ChosenTraffic | null): Edit[] {
  const { line, currentCapacity } = sizing;
  if (sizing.capacity === null) return [];
  // A capacity above the pool would only move the wait into the pods.
  const capacity = Math.max(1, limitingPool(sizing)?.fit ?? sizing.capacity);
  const { name } = line;
  if (line.kind === 'job') return capacity === currentCapacity ? [] : jobLimitEdits(prow, name, capacity);
  const { joining = [], undefinedJobs = [] } = chosen ?? {};
  const settings = [
    ...joining.map((definition) => ({ name: definition.name, definition })),
    ...undefinedJobs.map((job) => ({ name: job, definition: null })),
  ].map((job) => ({ ...job, field: 'job_queue_name', value: name }));
  return [
    ...(capacity === currentCapacity ? [] : [capacityEdit(prow, name, capacity, joining)]),
    ...jobEdits(prow, 'jobs', settings),
  ];
}

/** What the YAML would do besides setting a size. These come first, since they are what could do harm. */
function sideEffects({ line, capacity, currentCapacity }: Sizing, chosen: ChosenTraffic | null): string[] {
  const leaving = [...(chosen?.leaving ?? [])]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([queue, jobs]) => `${count(jobs, 'job')} out of ${queue}`);
  return [
    leaving.length > 0 &&
      `This takes ${listOf(leaving)}, since a job has only one queue. Jobs that share a machine or a quota should stay in the same one.`,
    line.kind === 'queue' &&
      currentCapacity === 0 &&
      capacity !== null &&
      'The queue is paused, and setting this capacity resumes it.',
  ].filter((caveat) => caveat !== false);
}

/** A replay ends now, so a backlog that is still building up looks mild in it. */
function backlogCaveats(prow: VisibleProw, { line, capacity, currentCapacity }: Sizing): string[] {
  const waiting =
    (line.kind === 'queue' ? prow.queue(line.name) : prow.jobLimit(line.name))?.waitingCount ?? 0;
  if (capacity === null || capacity >= (currentCapacity ?? 0) || waiting <= capacity) return [];
  return [
    `${count(waiting, 'job waits', 'jobs wait')} now, and the replay counts only their wait so far. Ask again once they have started, before you take slots away.`,
  ];
}

function choiceCaveats({ hiddenJobs, earlierRuns }: ChosenTraffic): string[] {
  return [
    earlierRuns > 0 && earlierRunsText(earlierRuns),
    hiddenJobs > 0 &&
      `${count(hiddenJobs, 'hidden job also leases', 'hidden jobs also lease')} the pool. That traffic is counted, but the YAML leaves it out. Until it joins too, it takes leases on top of this capacity, which can overbook the pool.`,
  ].filter((caveat) => caveat !== false);
}

/** The recorded runs keep their times, so a size by itself would cure colliding crons with more slots. */
async function staggerCaveats(prow: VisibleProw, sizing: Sizing): Promise<string[]> {
  const { line, capacity, currentCapacity: current } = sizing;
  if (line.kind === 'job' || current === null || current <= 0 || (capacity ?? 0) <= current) return [];
  const { staggering } = await prow.config.plans.scheduleOf(line.name, current, {
    from: prow.now,
    to: prow.now,
  });
  if (!staggering) return [];
  return [
    `The queue's crons collide at capacity ${current}. Stagger them first, since that may need no more slots. The queue's schedule proposes the times.`,
  ];
}

async function answerOf(
  prow: VisibleProw,
  given: Omit<Sizing, 'capacity'>,
  chosen: ChosenTraffic | null,
  capacities: LineTraffic['capacities'] = [],
): Promise<Size> {
  const { line, traffic, targetMs, currentCapacity, asConfigured } = given;
  const { replayAt, record, pools, peakRunning } = traffic;
  const meets = (capacity: number): boolean => meetsTarget(replayAt(capacity), targetMs);
  // Jobs that have never run have no run time, so any capacity would seem enough.
  const capacity = peakRunning > 0 && meets(NO_LIMIT) ? await smallestCapacity(meets) : null;
  const sizing = { ...given, capacity };
  const obstacle = obstacleOf(sizing);
  const replay = replayAt(capacity ?? NO_LIMIT);
  const marked = [
    capacity ?? peakRunning,
    capacity && capacity - 1,
    currentCapacity,
    limitingPool(sizing)?.fit ?? null,
  ];
  const reach = Math.max(...marked.map((one) => one ?? 0)) + 2;
  const curve: ReplayPoint[] = [];
  for (const one of obstacle === 'no-traffic' ? [] : curveCapacities(reach, marked)) {
    curve.push(pointOf(replayAt(one), one));
    await yieldToEventLoop();
  }
  return {
    ...contextOf(prow),
    ...aboutLine(line),
    ...pointOf(replay, capacity ?? NO_LIMIT),
    capacity,
    asConfigured: asConfigured && figuresOf(asConfigured),
    window: { from: toTimestamp(replay.from), to: toTimestamp(record.window.to) },
    targetSeconds: targetMs / SECOND,
    currentCapacity,
    obstacle,
    ...verdictOf(sizing),
    curve,
    pools: pools.map((pool) => ({
      name: pool.name,
      size: pool.size,
      leasesPerJob: pool.leasesPerJob,
      needed: capacity && leasesAt(capacity, pool.takers),
      serves: pool.size === null ? null : jobsThatFit(pool),
      otherJobs: pool.otherJobs,
    })),
    joining: chosen ? chosen.joining.length + chosen.hiddenJobs + chosen.undefinedJobs.length : 0,
    basis: `This rests on a replay of ${runsInWindow(replay, record)}. ${SKIPPED_PERIODICS}`,
    caveats: [
      ...sideEffects(sizing, chosen),
      ...backlogCaveats(prow, sizing),
      ...(await staggerCaveats(prow, sizing)),
      ...caveatsOf(sizing),
      ...(chosen ? choiceCaveats(chosen) : []),
    ],
    notes: notesOnRecord(line, { record, capacities, earlierRuns: chosen?.earlierRuns ?? 0 }),
    edits: editsOf(prow, sizing, chosen),
  };
}

/** Sizes a queue with the chosen jobs in it. The queue need not exist yet. */
export async function chosenSizeView(prow: VisibleProw, request: SizeRequest, as?: string): Promise<Size> {
  if (!request.jobs && !request.pool)
    throw new ApiError('bad-request', 'Choose the jobs to size by name or by pool, as in ?jobs=*-e2e-gpu.');
  let name = as ?? request.pool ?? DEFAULT_QUEUE_NAME;
  // A default name must not happen to be that of a queue, whose traffic would then be counted.
  while (as === undefined && prow.queue(name)) name += '-2';
  const traffic = await chosenTraffic(prow, name, request);
  const existing = prow.queue(name);
  const currentCapacity = existing?.capacity ?? null;
  const fitDoubts = existing ? (await prow.history.replayerOf(existing)).fitDoubts : [];
  return answerOf(
    prow,
    {
      line: { kind: 'queue', name },
      traffic,
      targetMs: request.p90,
      currentCapacity,
      asConfigured: null,
      fitDoubts,
    },
    traffic,
  );
}

export async function sizeView(prow: VisibleProw, ref: LineLink, request: SizeRequest): Promise<Size> {
  const line = await lineToSize(prow, ref);
  if (request.jobs || request.pool) return chosenSizeView(prow, request, ref.name);
  const { plans } = prow.config;
  const currentCapacity = ref.kind === 'job' && (line.capacity ?? 0) <= 0 ? NO_LIMIT : line.capacity;
  const { replayAt, asConfigured, fitDoubts, window, record, capacities, earlierRuns } = await trafficOf(
    prow,
    line,
  );
  const question = { line: ref, targetMs: request.p90, currentCapacity, asConfigured, fitDoubts };
  if (earlierRuns > 0) {
    const withMembers = await plans.trafficWith(ref.name, NO_CHOICE, window.to);
    return answerOf(prow, { ...question, traffic: withMembers }, withMembers);
  }
  const traffic = { ...(await plans.factsOf(line, { ...record, window })), replayAt };
  return answerOf(prow, { ...question, traffic }, null, capacities);
}

export async function poolNamesView(prow: VisibleProw, request: ListRequest): Promise<PoolNames> {
  return { ...contextOf(prow), ...(await pageOf(prow.config.plans.poolNames(), request, (names) => names)) };
}
