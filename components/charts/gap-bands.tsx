import type { ReactNode } from 'react';

export const GAP_FILL =
  'bg-[repeating-linear-gradient(135deg,var(--color-divider)_0_2px,transparent_2px_7px)]';

/** A band this wide, in percent, has room for its label. */
const WIDE_ENOUGH = 8;

interface Props {
  readonly gaps: readonly { readonly from: string; readonly to: string }[];
  readonly from: number;
  readonly to: number;
}

/** Hatches the times that have no record, so that they cannot be taken for quiet ones. */
export function GapBands({ gaps, from, to }: Props): ReactNode {
  const x = (time: string): number =>
    Math.min(100, Math.max(0, (100 * (Date.parse(time) - from)) / (to - from)));
  return gaps.map((gap) => {
    const width = x(gap.to) - x(gap.from);
    return (
      width > 0 && (
        <div
          key={gap.from}
          aria-hidden
          data-testid="gap"
          className={`${GAP_FILL} border-divider text-muted pointer-events-none absolute inset-y-0 flex min-w-0.5 items-start justify-center border-x text-[11px]`}
          style={{ left: `${x(gap.from)}%`, width: `${width}%` }}
        >
          {width >= WIDE_ENOUGH && (
            <span className="bg-card mt-1 rounded-sm px-1 max-sm:hidden">No record</span>
          )}
        </div>
      )
    );
  });
}
