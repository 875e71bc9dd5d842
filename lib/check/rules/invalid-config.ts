import type { ConfigError } from '@/lib/config/config-error';
import { WrongFileError } from '@/lib/config/file-kind';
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
  registry: { fix: 'Correct the file. Plank never reads it, but until then its leases are not counted.' },
  boskos: { fix: POOLS_UNCHECKED },
  profiles: { fix: POOLS_UNCHECKED },
};

export const invalidConfig: Rule = ({ errors, queues, members }) => {
  function effectOf(role: keyof typeof EFFECTS, error: ConfigError): Pick<RuleFinding, 'fix' | 'rejects'> {
    if (error.reason === UNRENDERED_HELM) return { fix: 'Render the chart, and check the result.' };
    if (!(error instanceof WrongFileError)) return EFFECTS[role];
    // Prow loads an empty or foreign main config, and fails only on the queues that its jobs then lack.
    const losesQueues = role === 'main' && [...members.keys()].some((queue) => !queues.has(queue));
    return {
      fix: 'Name the right file, or restore its content.',
      ...(losesQueues && { rejects: 'config-file' }),
    };
  }
  return errors.flatMap(({ role, error }): RuleFinding[] => {
    // Prow never opens a misnamed file, so one that cannot be read is no fault.
    if (role === 'misnamed') return [];
    const { file, line, reason, otherFiles } = error;
    return [
      {
        code: 'invalid-config',
        message: reason,
        place: { file, line },
        otherFiles,
        ...effectOf(role, error),
      },
    ];
  });
};
