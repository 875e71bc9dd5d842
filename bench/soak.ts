import { once } from 'node:events';
import { churn } from './churn';
import { LARGE, instanceOf } from './instance';
import { type Measure, atMost } from './measure';
import { megabytesOf, withBerth } from './stand-in';

const EVENTS = 1_000_000;
const SAMPLES = 10;
const BATCH = 100;

/** Lets the benchmark collect Berth's garbage, so that what is left is what Berth holds. */
const COLLECT_ON_SIGNAL = `--expose-gc --import="data:text/javascript,process.on('SIGUSR2',()=>{gc();process.stdout.write('.')})"`;

export function run(): Promise<Measure[]> {
  const instance = instanceOf(LARGE, Date.now());
  return withBerth(
    instance,
    async (berth, standIn) => {
      const events = churn(instance, standIn);
      const heaps: number[] = [];
      for (let sent = 1; sent <= EVENTS; sent++) {
        events.next();
        if (sent % BATCH === 0) await standIn.drained();
        if (sent % 10_000 === 0) await berth.json('/api/v1/overview');
        if (sent % (EVENTS / SAMPLES) !== 0) continue;
        berth.child.kill('SIGUSR2');
        await once(berth.child.stdout!, 'data');
        heaps.push(await megabytesOf(berth, 'nodejs_heap_size_used_bytes'));
      }
      // The least of three samples, as one may catch two snapshots alive at once.
      const [early, late] = [Math.min(...heaps.slice(2, 5)), Math.min(...heaps.slice(-3))];
      const resident = await megabytesOf(berth, 'process_resident_memory_bytes');
      const detail = `heap after each 100,000 events: ${heaps.join(', ')} MB; ${resident} MB resident at the end`;
      return [atMost('heap late in a million events, beside early', late / early, 1.1, detail)];
    },
    { env: { NODE_OPTIONS: COLLECT_ON_SIGNAL } },
  );
}
