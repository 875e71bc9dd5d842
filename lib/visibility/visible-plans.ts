import type { ConfigLayout, Definition } from '@/lib/check/report';
import { countBy, groupBy, oncePer } from '@/lib/domain/collections';
import type { Replay, Shortfall, TrafficRecord } from '@/lib/domain/estimate';
import { type Job, isPlankJob } from '@/lib/domain/job';
import { type LeaseTaker, leaseTaker } from '@/lib/domain/lease-demand';
import { type LineRef, queueLine } from '@/lib/domain/line';
import { type TimeWindow, endOf, peakOverlaps, runTimeOf, startOf } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';
import { plannedReplayer } from '@/lib/forecast/replay-plan';
import { absencesOf, queueCapacities, sinceCreation } from '@/lib/history/capacity-steps';
import { shortfallsOf } from '@/lib/history/shortfalls';
import { definedName, pickRuns, runsOfQueue, withJoining } from '@/lib/instance/planned-runs';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import { isPeriodicDue } from './periodic-due';
import { type ShownLine, realLine } from './shown-line';
import { type ShownSchedule, scheduleOf } from './visible-schedule';

export type { Definition };

/** Jobs to put in a queue: those whose name matches, and those that lease a pool. */
export interface JobChoice {
  readonly matches: ((name: string) => boolean) | null;
  readonly pool: string | null;
}

/** A pool that some of a line's jobs lease. */
export interface PoolNeed {
  readonly name: string;
  /** Null if Berth has no boskos config that lists it. */
  readonly size: number | null;
  /** The most that one run takes. */
  readonly leasesPerJob: number;
  /** One for each job that leases it. Those that it can never serve are left out, unless there are no others. */
  readonly takers: readonly LeaseTaker[];
  /** False if some of the line's runs are of jobs that do not lease it. */
  readonly leasedByAll: boolean;
  /** How many job definitions outside the line lease it too. */
  readonly otherJobs: number;
}

/** What sizing needs to know of a line's traffic, besides its replays. */
export interface TrafficFacts {
  readonly record: TrafficRecord;
  /** The jobs of which more runs were wanted at once than their `max_concurrency`. A hidden one has no name. */
  readonly heldByOwnLimit: readonly { readonly name: string | null; readonly limit: number }[];
  /** The queues that the runs really waited in. */
  readonly queues: readonly string[];
  /** The times in which those queues held the runs back with a pause, or with fewer slots than they last had. */
  readonly shortfalls: readonly Shortfall[];
  /** The most that really ran at once. */
  readonly peakRunning: number;
  readonly pools: readonly PoolNeed[];
}

export interface ChosenTraffic extends TrafficFacts {
  readonly replayAt: (capacity: number) => Replay;
  /** The visible definitions that would have to name the queue. */
  readonly joining: readonly Definition[];
  /** The chosen jobs that are hidden, and the visible ones that no file of the config defines. */
  readonly hiddenJobs: number;
  readonly undefinedJobs: readonly string[];
  /** The runs of the queue's present members from before they joined it, which are counted too. */
  readonly earlierRuns: number;
  /** How many of the visible jobs that join would leave each other queue. */
  readonly leaving: ReadonlyMap<string, number>;
  /** False if nothing at all was chosen. */
  readonly matched: boolean;
}

const byQueue = oncePer((definitions: readonly Definition[]) => groupBy(definitions, ({ queue }) => queue));

const byPool = oncePer((definitions: readonly Definition[]) =>
  groupBy(
    definitions.flatMap((definition) => definition.leases.map(({ pool }) => ({ pool, definition }))),
    ({ pool }) => pool,
  ),
);

/** A job with no definition here that has not run for this long has probably been removed. */
const STILL_DEFINED = 7 * DAY;

const NONE: readonly Definition[] = [];

/** The job definitions that name a queue, hidden ones too. */
export const membersOf = ({ check }: Snapshot, queue: string): readonly Definition[] =>
  byQueue(check.report?.definitions() ?? NONE).get(queue) ?? NONE;

/** A replay is costly, and sizing asks for the same one several times. */
function remembering(replay: (capacity: number) => Replay): (capacity: number) => Replay {
  const known = new Map<number, Replay>();
  return (capacity) => known.get(capacity) ?? (known.set(capacity, replay(capacity)).get(capacity) as Replay);
}

/** What a change to the config would do: other members for a queue, and the runs that its schedules will start. */
export class VisiblePlans {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {}

  get layout(): ConfigLayout {
    return this.snapshot.check.report?.layout ?? { mainPath: null, hasOwnerFiles: false };
  }

  /** The pools that a visible job leases. */
  poolNames(): string[] {
    return [...byPool(this.definitions).keys()].filter((pool) => this.showsPool(pool)).sort();
  }

  /** The test in which a generated job is edited, unless that is unknown or private. */
  testOf({ test }: Definition): Definition['test'] {
    return test && this.door.allows(test) ? test : null;
  }

  /** The visible definitions of a name. */
  definitionsNamed(name: string): Definition[] {
    return this.definitions.filter((definition) => definition.name === name && this.door.allows(definition));
  }

  /** An object that stays the same for as long as the queue's members do, or null if it has none. */
  membersRevision(queue: string): object | null {
    return this.membersOf(queue).length > 0 ? this.definitions : null;
  }

  /** Whether one of the queue's periodics is due in a short window. Hidden ones count, as they take slots too. */
  hasRunDue(queue: string, window: TimeWindow): boolean {
    return isPeriodicDue(this.snapshot, this.membersOf(queue), window);
  }

  scheduleOf(queue: string, capacity: number | null, window: TimeWindow): Promise<ShownSchedule> {
    return scheduleOf(this.snapshot, this.door, { queue, members: this.membersOf(queue), capacity, window });
  }

  async factsOf(line: ShownLine, record: TrafficRecord): Promise<TrafficFacts> {
    const real = realLine(line);
    const members = real.kind === 'queue' ? this.membersOf(real.name) : this.definitionsNamed(real.name);
    return this.factsAbout(
      real.kind,
      await this.snapshot.history.runsOf(real, record.window),
      members,
      record,
    );
  }

  /** The traffic that a queue would have had with the chosen jobs in it, beside any that it has. */
  async trafficWith(queue: string, choice: JobChoice, until: number): Promise<ChosenTraffic> {
    const { history, admission } = this.snapshot;
    const { namespace } = admission.limits;
    const { allows } = this.door;
    const matches = choice.matches ?? (() => false);
    const leasing = choice.pool !== null && this.showsPool(choice.pool) ? this.leasersOf(choice.pool) : [];
    // A name picks only visible jobs, or the figures would confirm a guess at a hidden one.
    const named = this.definitions.filter((definition) => matches(definition.name) && allows(definition));
    const chosen = [...new Set([...leasing, ...named])].filter(({ runByPlank }) => runByPlank);
    const leasingNames = new Set(leasing.map(({ name }) => name));
    const isNamed = (name: string): boolean => matches(name) || matches(definedName(name));
    const isChosen = (job: Job): boolean =>
      leasingNames.has(definedName(job.name)) || (isNamed(job.name) && allows(job));
    const memberNames = this.namesOnlyIn(queue);

    const { from } = await history.wholeWindow(queueLine(queue));
    const { record: longest, runs } = await pickRuns(
      history,
      queue,
      { from: Math.min(from, until), to: until },
      {
        hasName: (name) => leasingNames.has(definedName(name)) || isNamed(name) || memberNames.has(name),
        accepts: (job) => isPlankJob(job, namespace) && (isChosen(job) || memberNames.has(job.name)),
      },
    );
    const { window } = longest;
    const picked = runs.filter(isChosen);
    const own = await runsOfQueue(history, queue, window);
    const recorded = withJoining(own, runs, { queue, namespace });
    const joining = chosen.filter((definition) => definition.queue !== queue);
    const defined = new Set(chosen.map(({ name }) => name));
    const members = [...this.membersOf(queue), ...joining];
    const inQueue = recorded.filter((job) => job.queue === queue);
    const record = this.whileInUse(queue, longest, inQueue);
    const asRecorded = [
      ...own.filter((job) => job.queue === queue),
      ...runs.filter((job) => job.queue !== queue),
    ];
    const unlisted = picked.filter(
      (job) => allows(job) && job.queue !== queue && !job.rehearsal && job.createdAt > until - STILL_DEFINED,
    );
    // A job that no file defines is in the queue of its newest run.
    const newestRuns = new Map(
      unlisted
        .filter(({ name }) => !defined.has(name))
        .sort((a, b) => a.createdAt - b.createdAt)
        .map((job) => [job.name, job]),
    );
    return {
      ...this.factsAbout('queue', inQueue, members, record),
      shortfalls: shortfallsOf(history.limitRecord(), asRecorded, record.window).shortfalls,
      queues: [...new Set(picked.flatMap((job) => job.queue ?? []))].sort(),
      replayAt: remembering(plannedReplayer({ queue, namespace, record, recorded, scheduled: [] })),
      joining: joining.filter(allows),
      hiddenJobs: joining.filter((definition) => !allows(definition)).length,
      undefinedJobs: [...newestRuns.keys()].sort(),
      leaving: countBy([...joining.filter(allows), ...newestRuns.values()], (job) => [job.queue]),
      earlierRuns: runs.filter((job) => job.queue !== queue && memberNames.has(job.name)).length,
      matched: chosen.length + picked.length > 0,
    };
  }

  private get definitions(): readonly Definition[] {
    return this.snapshot.check.report?.definitions() ?? NONE;
  }

  /** Leaves out the time before a new queue was defined, as far as these runs do not reach back into it. */
  private whileInUse(queue: string, record: TrafficRecord, runs: readonly Job[]): TrafficRecord {
    const { history, admission } = this.snapshot;
    const steps = queueCapacities(
      history.limitRecord(),
      queue,
      record.window,
      admission.limits.queues.get(queue),
    );
    // A queue that is only planned would have been there throughout.
    if (steps.every(({ capacity }) => capacity === null)) return record;
    const window = sinceCreation(record.window, absencesOf(record.window, steps, runs));
    const gaps = record.gaps
      .filter(({ to }) => to > window.from)
      .map(({ from, to }) => ({ from: Math.max(from, window.from), to }));
    return { ...record, window, gaps };
  }

  private membersOf(queue: string): readonly Definition[] {
    return membersOf(this.snapshot, queue);
  }

  private leasersOf(pool: string): Definition[] {
    return (byPool(this.definitions).get(pool) ?? []).map(({ definition }) => definition);
  }

  private showsPool(pool: string): boolean {
    return this.leasersOf(pool).some(this.door.allows);
  }

  /** The names of which every definition is in the queue. A run of any other may belong to a branch that is not. */
  private namesOnlyIn(queue: string): Set<string> {
    const names = new Set(this.membersOf(queue).map(({ name }) => name));
    for (const { name, queue: other } of names.size > 0 ? this.definitions : [])
      if (other !== queue) names.delete(name);
    return names;
  }

  private factsAbout(
    kind: LineRef['kind'],
    runs: readonly Job[],
    members: readonly Definition[],
    record: TrafficRecord,
  ): TrafficFacts {
    const peakOf = (spans: readonly TimeWindow[]): number =>
      peakOverlaps(spans, [record.window.from], record.window.to)[0] ?? 0;
    const limited = groupBy(runs, ({ name, maxConcurrency }) => (maxConcurrency > 0 ? name : null));
    const heldByOwnLimit = [...limited].flatMap(([name, ofJob]) => {
      const limit = ofJob.reduce((least, job) => Math.min(least, job.maxConcurrency), Infinity);
      const wanted = ofJob.map((job) => ({
        from: job.createdAt,
        to: Math.min(endOf(job), job.createdAt + (runTimeOf(job) ?? Infinity)),
      }));
      return peakOf(wanted) > limit ? { name: ofJob.some(this.door.allows) ? name : null, limit } : [];
    });
    const held = runs.flatMap((job) => {
      const from = startOf(job);
      return from === null ? [] : { from, to: endOf(job) };
    });
    return {
      record,
      heldByOwnLimit: heldByOwnLimit.sort(
        (a, b) =>
          Number(!a.name) - Number(!b.name) ||
          (a.name ?? '').localeCompare(b.name ?? '') ||
          a.limit - b.limit,
      ),
      queues: [...new Set(runs.flatMap(({ queue }) => queue ?? []))].sort(),
      shortfalls: shortfallsOf(this.snapshot.history.limitRecord(), runs, record.window).shortfalls,
      peakRunning: peakOf(held),
      pools: this.poolsOf(kind, members, new Set(runs.map(({ name }) => name))),
    };
  }

  private poolsOf(
    kind: LineRef['kind'],
    members: readonly Definition[],
    haveRun: ReadonlySet<string>,
  ): PoolNeed[] {
    const leases = groupBy(
      members.flatMap((member) => member.leases.map((lease) => ({ ...lease, member }))),
      ({ pool }) => pool,
    );
    return [...leases]
      .filter(([, taken]) => taken.some(({ member }) => this.door.allows(member)))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, taken]) => {
        const size = this.snapshot.check.report?.poolSizes.get(name) ?? null;
        // A job's own limit is what is being sized, so it does not bound that job's runs.
        const takers = taken.map(({ member, count }) =>
          kind === 'job' ? { count, atOnce: Infinity } : leaseTaker(member, count),
        );
        const served = takers.filter(({ count }) => count <= (size ?? Infinity));
        return {
          name,
          size,
          leasesPerJob: taken.reduce((most, { count }) => Math.max(most, count), 0),
          takers: served.length > 0 ? served : takers,
          leasedByAll: members.every(
            (member) => !haveRun.has(member.name) || member.leases.some(({ pool }) => pool === name),
          ),
          otherJobs: this.leasersOf(name).length - taken.length,
        };
      });
  }
}
