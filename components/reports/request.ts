import { MINUTE } from '@/lib/domain/time';
import type { ApiRequest } from '../data/requests';

/** Days read best in one piece, so a quarter's fit on a page. */
const ROWS = { day: 100, other: 25 };

export const REPORT_REQUEST: ApiRequest<'report'> = {
  endpoint: 'report',
  path: '/report',
  overrides: (pageParameter) => ({ limit: ROWS[pageParameter('by') === 'day' ? 'day' : 'other'] }),
  maxAgeMs: 5 * MINUTE,
};
