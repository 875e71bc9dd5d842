import type { Context } from '@/lib/api/rows';
import { toTimestamp } from '@/lib/domain/time';
import type { ShownFinding } from '@/lib/visibility/visible-config';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { maybeTimestamp } from './units';

const ERROR_WITHHELD =
  "The error may name a hidden repository or job, so it is withheld here. Berth's log has it.";
const REJECTION_WITHHELD = 'A job file fails to load. It is hidden here; `berth check` names it.';

const findingText = ({ place, message, fix }: ShownFinding): string =>
  `${place ? `${place.file}:${place.line}: ` : ''}${message.replace(/[^.?]$/, '$&.')} ${fix}`;

function rejectionText({ config: { rejection } }: VisibleProw): string | null {
  if (rejection === null || rejection === 'withheld') return rejection && REJECTION_WITHHELD;
  return findingText(rejection);
}

function historyOf({ store }: VisibleProw): Context['history'] {
  if (!store || store.state === 'current') return { state: store ? 'current' : 'off', error: null };
  const cause = store.cause ?? 'it is still being opened.';
  if (store.state === 'behind') {
    const error = `History is behind, as its store cannot be written: ${cause} Berth catches up when it can.`;
    return { state: 'behind', error };
  }
  const effect = 'Live answers are not affected, but the past reaches back only as far as the source does.';
  return {
    state: 'unavailable',
    error: `History is behind, as its store cannot be used: ${cause} ${effect}`,
  };
}

/** What every answer says about the data behind it. */
export function contextOf(prow: VisibleProw): Context {
  const { now, past, source, config, limitsInDoubt } = prow;
  const { kind, observedAt, stale, partial, noRecord = false, error } = source;
  const { namespace, loadError, checkFailure } = config;
  const warnings = [...source.warnings, ...config.costlyMistakes.map(findingText)];
  if (checkFailure) {
    const effect = checkFailure.checkedBefore ? ' again' : ', so its paths and comments are withheld';
    warnings.push(`The config cannot be checked${effect}. ${checkFailure.message}`);
  }
  const history = historyOf(prow);
  if (history.error) warnings.push(history.error);
  return {
    instance: prow.name,
    now: toTimestamp(now),
    past,
    source: { kind, observedAt: maybeTimestamp(observedAt), stale, partial, noRecord, error },
    config: {
      namespace,
      error: loadError === 'withheld' ? ERROR_WITHHELD : (loadError?.message ?? null),
      jobsError: loadError ? null : rejectionText(prow),
      limitsInDoubt,
    },
    history,
    warnings,
  };
}
