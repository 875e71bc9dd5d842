import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Size } from '@/lib/api/plan';
import { poolText } from '@/lib/api/plan-text';
import { count } from '@/lib/domain/words';
import { CapacityCurve } from '../charts/capacity-curve';
import { CaveatList } from './caveat-list';

export function SizeResult({ answer }: { answer: Size }): ReactNode {
  const { headline, explanation, obstacle, pools, joining, curve, targetSeconds, basis, caveats } = answer;
  const outOfReach = obstacle !== null && obstacle !== 'no-traffic';
  return (
    <div className="border-divider grid gap-x-10 gap-y-6 border-t p-4 lg:grid-cols-[2fr_3fr]">
      <div className="flex min-w-0 flex-col gap-3">
        <div aria-live="polite">
          {joining > 0 && <p className="label mb-0.5">With {count(joining, 'job')} joining</p>}
          <p
            className={clsx(
              'text-lg leading-snug font-semibold',
              outOfReach && 'status-wrong text-(--status-text)',
            )}
          >
            {headline}
          </p>
          <p className="text-muted mt-1">
            {explanation} {obstacle !== 'pool' && pools.map(poolText).join(' ')}
          </p>
        </div>
        <CaveatList caveats={caveats} />
      </div>
      {curve.length > 0 && (
        <div className="flex min-w-0 flex-col gap-3">
          <CapacityCurve answer={answer} targetSeconds={targetSeconds} />
          <p className="text-muted text-xs">{basis}</p>
        </div>
      )}
    </div>
  );
}
