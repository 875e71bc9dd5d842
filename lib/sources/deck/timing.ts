import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import type { BackOff } from '../http/back-off';

export interface Timing extends BackOff {
  /** Deck refreshes its own list this often, so asking sooner gains nothing. */
  readonly jobsEveryMs: number;
  readonly configEveryMs: number;
  /** How long Deck may send nothing. */
  readonly silenceMs: number;
  /** How long one reply may take in all. */
  readonly deadlineMs: number;
}

export const TIMING: Timing = {
  jobsEveryMs: 30 * SECOND,
  configEveryMs: 5 * MINUTE,
  firstRetryMs: 5 * SECOND,
  maxRetryMs: 5 * MINUTE,
  maxRetryAfterMs: HOUR,
  silenceMs: 45 * SECOND,
  deadlineMs: 3 * MINUTE,
};
