import type { ReactNode } from 'react';
import type { Overview } from '@/lib/api/answers';
import { AttentionList } from '../queues/attention-list';

/**
 * What needs attention. On a phone only the worst item has its cause and fix until the reader asks, so that the
 * first screen shows how much is wrong. The switch is a checkbox, so that it works before scripts load.
 */
export function Problems({ overview }: { overview: Overview }): ReactNode {
  const { attention } = overview;
  return (
    <div className="short-on-phones empty:hidden">
      <AttentionList items={attention} context={overview} />
      {attention.length > 1 && (
        <label className="text-muted -mb-2 flex min-h-8 items-center justify-end gap-2 px-1 text-[13px] sm:hidden">
          <input type="checkbox" className="accent-link size-4" />
          Show every cause and fix
        </label>
      )}
    </div>
  );
}
