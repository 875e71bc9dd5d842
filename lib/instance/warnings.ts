import { count } from '@/lib/domain/words';
import type { Enforced } from './enforced-config';
import type { JobStore } from './job-store';

const MOST_NAMESPACES = 3;

/** The doubts that arise when the jobs and the config are put together, as sentences. */
export function warningsOf(
  { config, limits, unconfirmed }: Enforced,
  misplaced: JobStore['misplaced'],
): string[] {
  const { namespace } = limits;
  const warnings: string[] = [];
  if (misplaced) {
    const elsewhere = misplaced.namespaces.slice(0, MOST_NAMESPACES).join(', ');
    warnings.push(
      `No ProwJob is in prowjob_namespace "${namespace}", so none is counted. ` +
        `Berth found ${count(misplaced.jobs, 'ProwJob')} in: ${elsewhere}. Check that the config is this Prow's.`,
    );
  }
  if (config.namespace !== namespace) {
    warnings.push(
      `prowjob_namespace changed from "${namespace}" to "${config.namespace}". ` +
        'Plank follows that only after a restart; restart Berth when it has.',
    );
  }
  if (unconfirmed) {
    warnings.push(
      'Berth has not seen the last config that Plank loaded, so these answers use the rejected one. ' +
        "Plank's capacities may differ.",
    );
  }
  return warnings;
}
