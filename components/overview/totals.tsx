import type { ReactNode } from 'react';
import { usePageState } from '../data/page-state';
import { JobCount } from '../jobs/job-count';
import { Link } from '../ui/links';

interface Props {
  readonly running: number;
  readonly waiting: number;
  /** The global limit, where 0 is none. */
  readonly limit: number;
}

/** All jobs in one line. Its dots are also the key to the colours of the trends. */
export function Totals({ running, waiting, limit }: Props): ReactNode {
  if (usePageState().noRecord && running + waiting === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-4 sm:gap-x-5 sm:gap-y-1">
      <span>
        <span aria-hidden className="bg-running mr-1.5 inline-block size-2.5 rounded-xs" />
        <JobCount amount={running} state="running" filters={{}} spelledOut />
        {limit > 0 && (
          <span className="text-muted">
            <span className="max-sm:hidden">,</span> of <span className="max-sm:hidden">a </span>
            <Link
              href="/clusters"
              className="decoration-muted/40 hover:text-link underline underline-offset-2"
            >
              <span className="max-sm:sr-only">global limit of </span>
              {limit.toLocaleString('en-US')}
            </Link>
          </span>
        )}
      </span>
      <span>
        <span aria-hidden className="bg-waiting mr-1.5 inline-block size-2.5 rounded-xs" />
        <JobCount amount={waiting} state="waiting" filters={{}} spelledOut />
      </span>
    </p>
  );
}
