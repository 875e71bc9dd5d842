'use client';

import type { ReactNode } from 'react';
import type { Facet } from '@/lib/api/answers';
import { REASON_LABELS } from '@/lib/api/format';
import { REASONS } from '@/lib/domain/reasons';
import { useFilters } from '../data/url-state';
import { reasonColor } from '../ui/status-color';

/** One toggle for each reason that has jobs. Their order is fixed, so that they do not move as the counts change. */
export function ReasonChips({ facet }: { facet: Facet }): ReactNode {
  const { values, set } = useFilters();
  const counts = new Map(facet.map(({ value, jobs }) => [value, jobs]));
  return (
    <div role="group" aria-label="Filter by reason" className="flex min-h-8 flex-wrap gap-1.5">
      {REASONS.filter((reason) => counts.get(reason) || reason === values.reason).map((reason) => (
        <button
          key={reason}
          type="button"
          aria-pressed={reason === values.reason}
          className={`button ${reasonColor(reason)}`}
          onClick={() => set('reason', reason === values.reason ? null : reason)}
        >
          <span aria-hidden className="size-2 rounded-full bg-(--status-accent)" />
          {REASON_LABELS[reason]}{' '}
          <span className="text-muted">{(counts.get(reason) ?? 0).toLocaleString('en-US')}</span>
        </button>
      ))}
    </div>
  );
}
