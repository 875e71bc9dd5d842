import type { ReactNode } from 'react';
import type { Filters } from '@/lib/api/parameters';
import { withQuery } from '@/lib/api/paths';
import { usePageState } from '../data/page-state';
import { Link } from '../ui/links';

interface Props {
  readonly amount: number;
  readonly state: 'running' | 'waiting';
  /** The filters that list these jobs. It is null if none can, as for hidden jobs. */
  readonly filters: Filters | null;
  /** Shows the state after the number. Without this, only screen readers get it. */
  readonly spelledOut?: boolean;
}

/** A number of jobs, which links to those jobs. */
export function JobCount({ amount, state, filters, spelledOut = false }: Props): ReactNode {
  const number = amount.toLocaleString('en-US');
  const text = spelledOut ? `${number} ${state}` : number;
  const { noRecord } = usePageState();
  if (amount === 0 && noRecord)
    return <span className="text-muted">{spelledOut ? `${state} unknown` : 'unknown'}</span>;
  if (amount === 0) return <span className="text-muted">{text}</span>;
  if (!filters) return <span className="font-semibold">{text}</span>;
  return (
    <Link
      href={withQuery(`/${state}`, filters)}
      aria-label={`${number} ${state}`}
      className="link -my-0.5 inline-block py-0.5 font-semibold whitespace-nowrap lg:min-w-6"
    >
      {text}
    </Link>
  );
}
