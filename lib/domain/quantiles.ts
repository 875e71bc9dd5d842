export interface Spread {
  readonly p50: number;
  readonly p90: number;
  readonly max: number;
}

export interface Range {
  readonly p10: number;
  readonly p50: number;
  readonly p90: number;
}

/** By nearest rank, so the answer is always one of the values. */
export function quantile(sorted: ArrayLike<number>, fraction: number): number {
  return sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)] as number;
}

export function spreadOf(values: readonly number[]): Spread | null {
  if (values.length === 0) return null;
  const sorted = new Float64Array(values).sort();
  return { p50: quantile(sorted, 0.5), p90: quantile(sorted, 0.9), max: quantile(sorted, 1) };
}

/** p10 and p90 lie equally far from the ends. */
export function rangeOfSorted(sorted: Float64Array): Range {
  const outer = Math.max(0, Math.round(0.1 * (sorted.length + 1)) - 1);
  return {
    p10: sorted[outer] as number,
    p50: quantile(sorted, 0.5),
    p90: sorted[sorted.length - 1 - outer] as number,
  };
}

/** How many of the values are at most `value`. */
export function countUpTo(sorted: Float64Array, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
