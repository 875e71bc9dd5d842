import { UNRENDERED_HELM } from '@/lib/config/yaml-source';
import type { RuleFinding, Rule } from '../finding';
import type { FileRole } from '../listing';

const PLANK_REFUSES =
  'Correct the file. Until then Plank refuses the whole config, and keeps the last one that it loaded.';
const PROWGEN_FAILS =
  'Correct the file, then run `make update`. Plank never reads it, so capacities are not affected.';
const POOLS_UNCHECKED =
  'Correct the file. Plank never reads it, but until then no queue is compared with its pool.';

const EFFECTS: Record<Exclude<FileRole, 'misnamed'>, Pick<RuleFinding, 'fix' | 'rejects'>> = {
  main: { fix: PLANK_REFUSES, rejects: 'config-file' },
  supplemental: { fix: PLANK_REFUSES, rejects: 'config-file' },
  jobs: { fix: PLANK_REFUSES, rejects: 'job-file' },
  tests: { fix: PROWGEN_FAILS },
  prowgen: { fix: PROWGEN_FAILS },
  boskos: { fix: POOLS_UNCHECKED },
  profiles: { fix: POOLS_UNCHECKED },
};

export const invalidConfig: Rule = ({ errors }) =>
  errors.flatMap(({ role, error: { file, line, reason, otherFiles } }): RuleFinding[] => {
    // Prow never opens a misnamed file, so one that cannot be read is no fault.
    if (role === 'misnamed') return [];
    const effect =
      reason === UNRENDERED_HELM ? { fix: 'Render the chart, and check the result.' } : EFFECTS[role];
    return [{ code: 'invalid-config', message: reason, place: { file, line }, otherFiles, ...effect }];
  });
