import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import * as jobs from './catalog';
import type { Run } from './run';
import { BLOCK_LENGTH, TrafficBlock, dailyLoad } from './traffic-block';
import { upkeep, windows } from './troubled-jobs';

/** How far outside the block that planned it a run can be created. */
const BLOCK_MARGIN = 2.5 * HOUR;

/** Four slots, always full. Waits outlast any run, so a hidden job is always running or in line. */
function gpu(block: TrafficBlock): void {
  const jobsBySlot = [
    [jobs.EMBARGO_E2E, jobs.VISION_E2E],
    [jobs.VISION_TRAINING, jobs.INFERENCE_E2E],
    [jobs.VISION_E2E, jobs.VISION_TRAINING, jobs.INFERENCE_E2E],
    [jobs.INFERENCE_E2E, jobs.VISION_E2E, jobs.VISION_TRAINING],
  ];
  jobsBySlot.forEach((definitions, slot) => block.keepSlotBusy(definitions, [52, 110], slot * 11 * MINUTE));
}

/** Too little traffic to fill `aws-quota`, and a postsubmit outside any queue that waits for itself. */
function api(block: TrafficBlock): void {
  for (const time of block.aboutEvery(10 * MINUTE)) {
    if (block.random.chance(0.3 + 0.6 * dailyLoad(time))) block.trigger(jobs.API_E2E, time);
  }
  for (const time of block.every(HOUR)) {
    const pulls = Array.from({ length: 2 + block.random.below(2) }, () => block.openPull('api'));
    for (const job of [jobs.API_E2E, ...jobs.quickChecks('api')]) block.create(job, time, { pulls });
  }
  for (const time of block.every(2 * HOUR)) block.trigger(jobs.API_UPGRADE, time);
  block.keepSlotBusy([jobs.API_PUBLISH], [20, 45]);
}

/** Benchmarks run one at a time, and those that wait claim the slots that a smoke test could use. */
function perfRig(block: TrafficBlock): void {
  block.keepSlotBusy([jobs.STORAGE_BENCHMARK], [100, 120]);
  for (const time of block.every(40 * MINUTE)) {
    const pulls = [block.openPull('storage')];
    const pushedAt = time + block.random.between(0, 8 * MINUTE);
    for (const job of [jobs.STORAGE_SMOKE, ...jobs.quickChecks('storage')]) {
      block.create(job, pushedAt, { pulls });
    }
  }
}

function lab(block: TrafficBlock): void {
  for (const time of block.aboutEvery(40 * MINUTE)) block.trigger(jobs.LAB_E2E, time);
}

/** A rehearsal whose queue is undefined. It never starts, and a new push replaces it every two hours. */
function rehearsal(block: TrafficBlock): void {
  const period = 2 * HOUR;
  const pull = { number: 4821, author: 'dev-17', title: 'Add arm64 e2e tests in a new arm-pool queue' };
  const name = `rehearse-${pull.number}-${jobs.PROPOSED_ARM_E2E.name}`;
  const context = 'ci/rehearse/acme/api/main/e2e-arm64';
  for (const time of block.every(period)) {
    const pushedAt = time + 17 * MINUTE;
    const fields = { pulls: [pull], supersededAt: pushedAt + period };
    block.create({ ...jobs.PROPOSED_ARM_E2E, name, context, repo: 'release' }, pushedAt, fields);
  }
}

/** Staggered so that one is created, starts or ends at least every 20 seconds. */
function canaries(block: TrafficBlock, from: number): void {
  const endsAt = (startedAt: number): number => startedAt + 55 * SECOND;
  for (const time of block.every(2 * MINUTE)) {
    const before = block.runs.length;
    jobs.CANARIES.forEach((job, place) => block.create(job, time + place * 40 * SECOND, { endsAt }));
    // They are drawn all the same, so that the later ones keep their ids.
    if (time + 2 * MINUTE <= from) block.runs.length = before;
  }
}

/** The runs created from `from` until `to`, oldest first. Any two periods agree where they overlap. */
export function trafficBetween(from: number, to: number, canariesFrom = from): Run[] {
  const runs: Run[] = [];
  for (
    let index = Math.floor((from - BLOCK_MARGIN) / BLOCK_LENGTH);
    index * BLOCK_LENGTH < to + BLOCK_MARGIN;
    index++
  ) {
    const block = new TrafficBlock(index);
    for (const plan of [gpu, api, perfRig, lab, rehearsal, windows, upkeep]) plan(block);
    // They come last, so that leaving them out changes no other run.
    if ((index + 1) * BLOCK_LENGTH > canariesFrom) canaries(block, canariesFrom);
    runs.push(...block.runs.filter(({ createdAt }) => createdAt >= from && createdAt < to));
  }
  return runs.sort((a, b) => a.createdAt - b.createdAt);
}
