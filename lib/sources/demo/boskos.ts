import { hash } from 'node:crypto';
import { countBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { API_E2E, API_UPGRADE, LAB_E2E } from './catalog';
import { WINDOWS_SMOKE } from './troubled-jobs';

interface SimulatedPool {
  /** As `demo/` has it. */
  readonly size: number;
  readonly dirty: number;
  /** The owners of leases that belong to no ProwJob. */
  readonly strangers: readonly string[];
  readonly isLeasedBy: (job: Job) => boolean;
}

const POOLS: Readonly<Record<string, SimulatedPool>> = {
  'aws-quota-slice': {
    size: 12,
    dirty: 1,
    strangers: [],
    isLeasedBy: ({ name }) => name === API_E2E.name || name === API_UPGRADE.name,
  },
  'gpu-node': { size: 6, dirty: 0, strangers: [], isLeasedBy: ({ queue }) => queue === 'gpu' },
  'metal-quota-slice': { size: 2, dirty: 0, strangers: [], isLeasedBy: ({ name }) => name === LAB_E2E.name },
  'windows-quota-slice': {
    size: 4,
    dirty: 1,
    strangers: ['certification-1', 'certification-2'],
    isLeasedBy: ({ name }) => name === WINDOWS_SMOKE.name,
  },
};

const ciOperatorOwner = ({ id, name }: Job): string =>
  `ci-op-${id.slice(0, 8)}-${hash('sha256', name).slice(0, 5)}`;

/** What boskos would answer to `/metric?type=`, given the running jobs in the order in which they started. */
export function toMetric(type: string, running: readonly Job[]): object {
  const { size, dirty, strangers, isLeasedBy } = POOLS[type] as SimulatedPool;
  const owners = [...strangers, ...running.filter(isLeasedBy).map(ciOperatorOwner)].slice(0, size - dirty);
  return {
    type,
    current: { free: size - dirty - owners.length, leased: owners.length, dirty },
    owner: { '': size - owners.length, ...Object.fromEntries(countBy(owners, (owner) => [owner])) },
  };
}
