import { type ReactNode, memo } from 'react';
import type { Trend } from '@/lib/api/answers';

const HEIGHT = 20;
const STEP = 5;

/** One bar an interval: running below, waiting above. */
export const Sparkline = memo(function Sparkline({
  trend: { running, waiting },
  period,
}: {
  trend: Trend;
  period: string;
}): ReactNode {
  const tallest = Math.max(1, ...running.map((amount, index) => amount + (waiting[index] ?? 0)));
  const scaled = (amount: number): number => Math.round((10 * HEIGHT * amount) / tallest) / 10;
  const bars = (amounts: readonly number[], below: readonly number[]): string =>
    amounts
      .map((amount, index) =>
        amount ? `M${index * STEP + 2} ${scaled(tallest - (below[index] ?? 0))}v-${scaled(amount)}` : '',
      )
      .join('');
  const summary = `Last ${period}: at most ${Math.max(0, ...running)} running and ${Math.max(0, ...waiting)} waiting`;
  return (
    <svg role="img" aria-label={summary} width={running.length * STEP} height={HEIGHT + 1} strokeWidth={4}>
      <title>{summary}</title>
      <path d={`M0 ${HEIGHT + 0.5}h${running.length * STEP}`} strokeWidth={1} className="stroke-divider" />
      <path d={bars(running, [])} className="stroke-running" />
      <path d={bars(waiting, running)} className="stroke-waiting" />
    </svg>
  );
});
