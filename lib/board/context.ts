import type { Context } from '@/lib/api/rows';
import { toTimestamp } from '@/lib/domain/time';
import type { Board } from './board';
import { jobsError } from './catalog';
import { maybeTimestamp } from './job-rows';

const WITHHELD = "The error may name a hidden repository or job, so it is withheld here. Berth's log has it.";

export function contextOf(board: Board): Context {
  const { now, past, source, limits, configError, privacy, check } = board;
  const { kind, observedAt, stale, partial, error, warnings } = source;
  return {
    now: toTimestamp(now),
    past,
    source: { kind, observedAt: maybeTimestamp(observedAt), stale, partial, error },
    config: {
      namespace: limits.namespace,
      error: configError?.files.some(privacy.withholdsFile) ? WITHHELD : (configError?.message ?? null),
      jobsError: configError ? null : jobsError(board),
    },
    warnings: check.error
      ? [
          ...warnings,
          `The config cannot be checked${check.report ? ' again' : ', so its paths and comments are withheld'}. ${check.error}`,
        ]
      : [...warnings],
  };
}
