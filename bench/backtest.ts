import { HOUR, MINUTE } from '@/lib/domain/time';
import { limits } from '@/lib/testing/builders';
import { type Arrival, referencePlank } from '@/lib/testing/reference-plank';
import { type Irregularities, simulateIrregularTraffic } from './backtest-irregular-traffic';
import { QUEUE, simulateTraffic } from './backtest-traffic';
import { type Trial, type Trials, trialsOf } from './backtest-trials';
import { type Measure, atMost, median } from './measure';

/** Kept for reporting. Try a change of method on other seeds first. */
const SEEDS = [11, 12, 13, 14, 15, 16, 17, 18, 19, 20];
const CAPACITIES = [2, 3, 4, 6, 10];
const MOMENTS_PER_LINE = 20;

type Traffic = (capacity: number, seed: number) => Arrival[];

const steady =
  (shortestMs: number, longestMs: number): Traffic =>
  (capacity, seed) =>
    simulateTraffic({ capacity, shortestMs, longestMs }, seed);

const irregular =
  (traits: Irregularities): Traffic =>
  (capacity, seed) =>
    simulateIrregularTraffic(traits, capacity, seed);

const TRAFFIC: Record<string, Traffic> = {
  'steady jobs of 5m to 3h': steady(5 * MINUTE, 3 * HOUR),
  'steady jobs of 3m to 30m': steady(3 * MINUTE, 30 * MINUTE),
  'steady jobs of 40m to 6h': steady(40 * MINUTE, 6 * HOUR),
  'heavy tails': irregular({ heavyTails: true }),
  'rare names': irregular({ rareNames: true }),
  'correlated bursts': irregular({ correlatedBursts: true }),
  'all three': irregular({ heavyTails: true, rareNames: true, correlatedBursts: true }),
  "one job's own limit": irregular({ heavyTails: true, correlatedBursts: true, oneJob: true }),
};

export async function run(): Promise<Measure[]> {
  return Object.entries(TRAFFIC).flatMap(([name, traffic]) => {
    const lines = SEEDS.flatMap((seed) =>
      CAPACITIES.map((capacity) => {
        const record = referencePlank(
          traffic(capacity, seed * 100 + capacity),
          limits({ [QUEUE]: capacity }),
        );
        return trialsOf(record, capacity, MOMENTS_PER_LINE);
      }),
    );
    return measuresOf(lines).map((measure) => ({ ...measure, name: `${name}: ${measure.name}` }));
  });
}

function measuresOf(lines: readonly Trials[]): Measure[] {
  const starts = lines.flatMap((line) => line.starts);
  const finishes = lines.flatMap((line) => line.finishes);
  const ends = lines.flatMap((line) => line.ends);
  const pauses = lines.flatMap((line) => line.pauses);
  const scores = lines.flatMap((line) => line.scores);
  const shown =
    scores.reduce((sum, { cameTrue, forecasts }) => sum + cameTrue / forecasts, 0) / scores.length;
  return [
    given('waiting jobs that get a start', starts),
    covered('starts', starts),
    error('error of starts, beside position × mean run time ÷ capacity', starts, 'byMean', 0.65),
    covered("waiting jobs' finishes", finishes),
    given('running jobs that get an end', ends),
    covered("running jobs' ends", ends),
    error("error of ends, beside the job's last passing run", ends, 'byLastRun', 0.5),
    error("error of ends, beside the line's mean run time", ends, 'byMean', 0.5),
    { name: 'mean score shown', value: percent(shown) },
    {
      name: 'pause deadlines that left the line idle in time',
      value: `${percent(pauses.filter(Boolean).length / pauses.length)} of ${pauses.length}`,
    },
  ];
}

function given(name: string, trials: readonly Trial[]): Measure {
  const share = trials.filter(({ range }) => range).length / trials.length;
  const value = `${percent(share)} of ${trials.length}`;
  return { name, value, target: { text: '≥ 85%', met: share >= 0.85 } };
}

function covered(name: string, trials: readonly Trial[]): Measure {
  const held = trials.flatMap(({ range, actual }) =>
    range && actual ? [range.p10 <= actual && actual <= range.p90] : [],
  );
  const share = held.filter(Boolean).length / held.length;
  const target = { text: '72% to 88%', met: share >= 0.72 && share <= 0.88 };
  return { name: `${name} between p10 and p90`, value: percent(share), target };
}

/** Both methods are measured on the same trials: those with a forecast and an outcome. */
function error(name: string, trials: readonly Trial[], rule: 'byMean' | 'byLastRun', limit: number): Measure {
  const errors = trials.flatMap(({ range, actual, [rule]: guess = NaN }) =>
    range && actual ? { berth: Math.abs(range.p50 - actual), naive: Math.abs(guess - actual) } : [],
  );
  const berth = median(errors.map((one) => one.berth)) / MINUTE;
  const naive = median(errors.map((one) => one.naive)) / MINUTE;
  return atMost(name, berth / naive, limit, `${berth.toFixed(1)} min beside ${naive.toFixed(1)} min`);
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
