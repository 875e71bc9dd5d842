import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { Size } from '@/lib/api/plan';
import { poolText } from '@/lib/api/plan-text';
import { count } from '@/lib/domain/words';
import { CapacityCurve } from '../charts/capacity-curve';
import { CaveatList } from './caveat-list';

interface Props {
  readonly answer: Size;
  /** Stands in for the curve on a page that draws the same replay already. */
  readonly curveElsewhere?: ReactNode;
}

export function SizeResult({ answer, curveElsewhere }: Props): ReactNode {
  const { headline, explanation, obstacle, pools, joining, curve, targetSeconds, basis, caveats } = answer;
  const outOfReach = obstacle !== null && obstacle !== 'no-traffic';
  const hasCurve = curve.length > 0 && !curveElsewhere;
  return (
    <div
      className={clsx(
        'border-divider grid gap-x-10 gap-y-6 border-t p-4',
        hasCurve && 'lg:grid-cols-[2fr_3fr]',
      )}
    >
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
        {curve.length > 0 && curveElsewhere}
      </div>
      {hasCurve && (
        <div className="flex min-w-0 flex-col gap-3">
          <CapacityCurve answer={answer} targetSeconds={targetSeconds} />
          <p className="text-muted text-xs">{basis}</p>
        </div>
      )}
    </div>
  );
}
