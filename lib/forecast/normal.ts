/** The standard normal distribution, read from tables because forecasts ask it millions of times. */
const STEPS = 4096;
const WIDEST_SCORE = 5;

/** Page's approximation is the logistic function of `LINEAR·z + CUBIC·z³`. It is within 0.0002 of the truth. */
const LINEAR = 1.5976;
const CUBIC = 0.070566;

const fractions = new Float64Array(STEPS).map((_, step) => {
  const score = ((2 * (step + 0.5)) / STEPS - 1) * WIDEST_SCORE;
  return 1 / (1 + Math.exp(-LINEAR * score - CUBIC * score ** 3));
});

/** The same cubic, solved by Cardano's formula. */
const scores = new Float64Array(STEPS).map((_, step) => {
  const half = Math.log((step + 0.5) / (STEPS - step - 0.5)) / (2 * CUBIC);
  const root = Math.sqrt(half ** 2 + (LINEAR / (3 * CUBIC)) ** 3);
  return Math.cbrt(half + root) + Math.cbrt(half - root);
});

const stepOf = (fraction: number): number => Math.max(0, Math.min(STEPS - 1, Math.floor(fraction * STEPS)));

/** The share of the distribution that lies below a score. */
export const normalCdf = (score: number): number =>
  fractions[stepOf(0.5 + score / (2 * WIDEST_SCORE))] as number;

/** The score below which a share of the distribution lies. */
export const normalQuantile = (fraction: number): number => scores[stepOf(fraction)] as number;
