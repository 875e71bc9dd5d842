import type { Replay, TrafficRecord } from '@/lib/domain/estimate';
import type { Place } from '@/lib/domain/prow-config';
import type { MemberSettings } from './inputs';

/** How one queue differs from what is deployed. */
export interface QueueChange {
  readonly queue: string;
  /** The capacities. Each is null where the queue is not defined. */
  readonly from: number | null;
  readonly to: number | null;
  /** These three count job definitions. */
  readonly joined: number;
  readonly left: number;
  readonly limitsChanged: number;
  /** The members that are periodics on both sides, with another schedule. They may also be joining. */
  readonly rescheduledNames: ReadonlySet<string>;
  /** How many joining jobs share their name with a definition that stays outside the queue. */
  readonly partlyJoined: number;
  /** The deployed members of which no definition stayed outside the queue, so that every run of the name belongs in it. */
  readonly wholeNames: ReadonlySet<string>;
  /** The queue's job definitions on each side. Both are empty unless both are known. */
  readonly membersBefore: readonly MemberSettings[];
  readonly membersAfter: readonly MemberSettings[];
  /** The line that makes the change, as far as there is one. */
  readonly place: Place | null;
}

/** What a change does to recent traffic. */
interface ChangeCost {
  /** Each is null where the queue is not defined, or has no traffic. */
  readonly before: Replay | null;
  readonly after: Replay | null;
  /** For a queue with no traffic before: the p90 of what its new members really waited elsewhere. */
  readonly recordedP90Ms: number | null;
  /** How many slots the traffic after the change would keep busy if there were no limit. */
  readonly demand: number;
  /** The p90 wait after the change if the queue had no limit. */
  readonly unlimitedP90Ms: number | null;
  /** The jobs of which more runs are wanted at once, after the change, than their own `max_concurrency`. */
  readonly heldByOwnLimit: ReadonlySet<string>;
  /** Null if there is no record at all. */
  readonly record: TrafficRecord | null;
  /** What the figures leave out or, without figures, why there are none. */
  readonly caveats: readonly string[];
}

export type CostedChange = QueueChange & ChangeCost;
