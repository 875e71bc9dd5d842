import { MINUTE, SECOND } from '@/lib/domain/time';
import type { BackOff } from '../http/back-off';

export interface WatchSettings extends BackOff {
  readonly pageSize: number;
  /** How long the server is asked to keep a watch. In a quiet cluster, only its end on time shows that the connection works. */
  readonly watchSeconds: number;
  /** How late that end may be. */
  readonly watchSlackMs: number;
  /** How long a list may stay silent. */
  readonly listSilenceMs: number;
  /** Data turns stale this long after a failure, unless Berth catches up first. */
  readonly graceMs: number;
  /** Data turns stale at this age, even if nothing has failed. */
  readonly maxAgeMs: number;
}

export const DEFAULT_WATCH_SETTINGS: WatchSettings = {
  pageSize: 500,
  watchSeconds: 10,
  watchSlackMs: 5 * SECOND,
  listSilenceMs: 20 * SECOND,
  graceMs: 5 * SECOND,
  maxAgeMs: 25 * SECOND,
  firstRetryMs: 250,
  maxRetryMs: 10 * SECOND,
  maxRetryAfterMs: 5 * MINUTE,
};
