import * as z from 'zod/mini';

/** The longest that an event stream stays silent. */
export const HEARTBEAT_MS = 10_000;
/** One stream may watch this many answers. */
export const MOST_WATCHED = 8;
/** A stream that watches answers is ended after this long, so that a login in front of Berth is checked again. */
export const LONGEST_WATCH_MS = 15 * 60_000;
/** A watched answer is sent again at least this often, even under a crowd. */
export const LONGEST_REFRESH_MS = 45_000;

/** The data of a `change` event. It says nothing about any job. */
export const ChangeEvent = z.object({ ready: z.boolean(), stale: z.boolean() });
export type ChangeEvent = z.infer<typeof ChangeEvent>;

export interface HeartbeatEvent extends ChangeEvent {
  /** Differs once the config or the health of the data has changed, after which no fetched answer can be trusted. */
  readonly revision: string;
}

/** The data of an `answer` event. It has the whole `body`, or a `delta` from the last one, or neither if that is the same. */
export interface AnswerEvent {
  /** Which of the stream's `watch` parameters it answers, from 0. */
  readonly watch: number;
  /** The HTTP status that the route would give. */
  readonly status: number;
  /** False if only time has passed. */
  readonly changed: boolean;
  readonly body?: unknown;
  readonly delta?: unknown;
}
