import { serveBerth } from '../support/berth';
import { AT_DEMO_TIME } from '../support/demo';

/** Starts one demo for all workers, as its month takes long to simulate. Playwright calls the result at the end. */
export default async function startDemo() {
  const berth = await serveBerth(['--demo'], { env: AT_DEMO_TIME });
  process.env.BERTH_TEST_DEMO_URL = berth.url;
  return berth.stop;
}
