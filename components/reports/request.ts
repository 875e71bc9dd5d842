import { MINUTE } from '@/lib/domain/time';
import type { ApiRequest } from '../data/requests';

/** Days read best in one piece, so a quarter's fit on a page. */
const ROWS = { day: 100, other: 25 };

/** How the page groups a report when its URL does not say. */
export type DefaultGroup = 'queue' | 'job';

export const reportRequest = (defaultGroup: DefaultGroup): ApiRequest<'report'> => ({
  endpoint: 'report',
  path: '/report',
  overrides: (pageParameter) => ({
    by: pageParameter('by') || defaultGroup,
    limit: ROWS[pageParameter('by') === 'day' ? 'day' : 'other'],
  }),
  maxAgeMs: 5 * MINUTE,
});
