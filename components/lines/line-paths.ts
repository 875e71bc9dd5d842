import { withQuery } from '@/lib/api/paths';
import type { LineLink } from '@/lib/api/rows';

/** A list of jobs, filtered to those of one line. */
export const jobsOfLinePath = (list: '/running' | '/waiting', { kind, name }: LineLink): string =>
  withQuery(list, { [kind]: name });
