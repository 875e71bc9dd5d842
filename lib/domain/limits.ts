import { MINUTE } from './time';

export interface Limit {
  readonly value: number;
  /** When the value changed or appeared, as far as Berth can tell; null if nothing dates it. */
  readonly changedAt: number | null;
  /**
   * Set in a past for which the limit is not on record. An `assumed` value is the nearest known one. An `unknown`
   * value is no limit at all, because the jobs of that time do not bear the nearest known one out.
   */
  readonly doubt?: 'assumed' | 'unknown';
}

/** All that admission needs from the config. */
export interface Limits {
  readonly namespace: string;
  /** 0 is no limit. */
  readonly global: Limit;
  /** 0 pauses a queue, and a negative capacity is no limit. */
  readonly queues: ReadonlyMap<string, Limit>;
}

export const NO_LIMIT = -1;

/** Plank reloads its whole config this often. */
export const CONFIG_RELOAD = 10 * MINUTE;

/** The same limits with each one passed through `change`, which is given the queue's name or null. */
export const mapLimits = (limits: Limits, change: (limit: Limit, queue: string | null) => Limit): Limits => ({
  namespace: limits.namespace,
  global: change(limits.global, null),
  queues: new Map([...limits.queues].map(([name, limit]) => [name, change(limit, name)])),
});
