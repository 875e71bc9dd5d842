import type { LineDetail } from '@/lib/api/answers';
import { linePath, queuePath } from '@/lib/api/paths';
import { DEFAULT_SCHEDULE_HOURS, MAX_SCHEDULE_HOURS } from '@/lib/api/plan';
import { SECOND } from '@/lib/domain/time';
import type { ApiRequest } from '../data/requests';
import { triedCapacity } from '../lines/tried-capacity';

/** Reads a parameter of the page's URL. */
type PageParameter = (name: string) => string | null;

export const DEFAULT_TARGET = '15m';

/** Each of these answers takes many replays, and changes slowly. */
const MAX_AGE_MS = 30 * SECOND;

const choiceOf = (parameter: PageParameter): Record<string, string | null> => ({
  p90: parameter('p90') || DEFAULT_TARGET,
  jobs: parameter('jobs'),
  pool: parameter('pool'),
});

export const planRequests = {
  poolNames: { endpoint: 'poolNames', path: '/pools', query: { limit: 1000 } },
  size: (line: LineDetail, parameter: PageParameter): ApiRequest<'size'> => ({
    endpoint: 'size',
    path: `${linePath(line)}/size`,
    query: choiceOf(parameter),
    maxAgeMs: MAX_AGE_MS,
    revision: line.capacity,
  }),
  /** Null until some jobs are chosen. */
  chosenSize: (parameter: PageParameter): ApiRequest<'chosenSize'> | null =>
    parameter('jobs')?.trim() || parameter('pool')?.trim()
      ? {
          endpoint: 'chosenSize',
          path: '/size',
          query: { ...choiceOf(parameter), as: parameter('as') },
          maxAgeMs: MAX_AGE_MS,
        }
      : null,
  /** The schedule is played at the capacity that the what-if tries, once one has been chosen. */
  schedule: (line: LineDetail, parameter: PageParameter): ApiRequest<'schedule'> => ({
    endpoint: 'schedule',
    path: `${queuePath(line.name)}/schedule`,
    query: {
      hours: parameter('ahead') === 'week' ? MAX_SCHEDULE_HOURS : DEFAULT_SCHEDULE_HOURS,
      capacity: parameter('capacity') ? triedCapacity(line, parameter('capacity')).capacity : null,
    },
    maxAgeMs: MAX_AGE_MS,
    revision: line.capacity,
  }),
} as const;
