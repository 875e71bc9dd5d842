import { isDeepStrictEqual } from 'node:util';
import type { Transition } from '@/lib/admission/lines';
import type { Job } from '@/lib/domain/job';
import { type LineRef, queueLine } from '@/lib/domain/line';
import { isAtGlobalLimit } from '@/lib/forecast/forecast';
import type { Group } from '@/lib/forecast/groups';
import type { PodChanges } from './pod-changes';
import type { Snapshot } from './snapshot';

/** What has changed since subscribers last heard. It holds hidden jobs, so only `lib/visibility` looks inside. */
export interface InstanceChange {
  /** Each job that has changed, or whose pod has, as it was and as it is. */
  readonly jobs: readonly Job[];
  /** The lines whose forecasts have come in, or have more runs to go by. */
  readonly lines: readonly LineRef[];
  /** True for a change that any answer may show, such as one of the config or of a feed's health. */
  readonly general: boolean;
  /** True if the config, or the health of the jobs or of the store, has changed. That is a general change too. */
  readonly revised: boolean;
}

export const forecastChange = ({ lines, holders, verdicts }: Group): InstanceChange => ({
  jobs: lines.length > 0 ? [] : [...holders, ...verdicts().map(({ job }) => job)],
  lines,
  general: false,
  revised: false,
});

/** These are the same objects until they change. */
const sharedFactsOf = (snapshot: Snapshot): unknown[] => [
  snapshot.config,
  snapshot.check.report,
  snapshot.store,
];

const healthOf = ({ source, configError, check }: Snapshot): unknown[] => [
  { ...source, observedAt: null },
  configError,
  check.error,
];

const liveFactsOf = ({ live, admission }: Snapshot): unknown[] => [
  [live.plank.alive, live.plank.error],
  live.pods?.clusterNames().map((name) => ({ ...live.pods?.healthOf(name), observedAt: null })),
  isAtGlobalLimit(admission),
];

/** Adds up what successive snapshots have changed. */
export class ChangeCollector {
  private jobs: Job[] = [];
  private lines: LineRef[] = [];
  private general = false;
  private revised = false;
  private previous: Snapshot | null = null;

  add(snapshot: Snapshot, transitions: readonly Transition[], pods: PodChanges | undefined): void {
    for (const { before, after } of transitions)
      for (const job of [before, after]) if (job) this.jobs.push(job);
    for (const cluster of pods?.clusters.values() ?? []) {
      for (const [name] of cluster.pods) this.jobs.push(...[snapshot.jobs.get(name) ?? []].flat());
    }
    const { previous } = this;
    const facts = previous && sharedFactsOf(previous);
    this.revised ||=
      !previous ||
      sharedFactsOf(snapshot).some((fact, at) => fact !== facts?.[at]) ||
      !isDeepStrictEqual(healthOf(previous), healthOf(snapshot));
    this.general ||= previous !== null && !isDeepStrictEqual(liveFactsOf(previous), liveFactsOf(snapshot));
    this.previous = snapshot;
  }

  /** For lines that have more finished runs. Those bear on every line that their active jobs are in. */
  addRunsOf(lines: readonly LineRef[]): void {
    for (const line of lines) {
      const { running = [], waiting = [] } = this.previous?.admission.line(line) ?? {};
      const queues = new Set([...running, ...waiting].flatMap(({ queue }) => queue ?? []));
      this.lines.push(line, ...[...queues].map(queueLine));
    }
  }

  /** For a change that snapshots do not show when they are compared. */
  addGeneral(): void {
    this.general = true;
  }

  take(): InstanceChange {
    const { jobs, lines, revised } = this;
    const change = { jobs, lines, revised, general: this.general || revised || !this.previous };
    [this.jobs, this.lines, this.general, this.revised] = [[], [], false, false];
    return change;
  }
}
