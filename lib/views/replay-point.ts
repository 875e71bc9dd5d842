import type { ReplayFigures, ReplayPoint } from '@/lib/api/history';
import type { Replay } from '@/lib/domain/estimate';
import { inSeconds, rounded, spreadInSeconds } from './parts/units';

export function figuresOf(replay: Replay): ReplayFigures {
  const { jobs, utilisation, waitMs, neverStarted, neverStartedWaitMs, guessedRuns, complete } = replay;
  return {
    jobs,
    // Jobs that were running when the window began can overfill a lower capacity for a while.
    utilisation: utilisation === null ? null : rounded(Math.min(1, utilisation)),
    waitSeconds: spreadInSeconds(waitMs),
    neverStarted,
    neverStartedWaitSeconds: inSeconds(neverStartedWaitMs),
    guessedRuns,
    complete,
  };
}

export const pointOf = (replay: Replay, capacity: number): ReplayPoint => ({
  capacity,
  ...figuresOf(replay),
});
