import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import * as jobs from './catalog';
import type { Run } from './run';
import { SHIFT, Shift, busyness } from './shift';

/** How far outside the shift that planned it a run can be created. */
const OVERHANG = 2.5 * HOUR;

/** Four slots, always full. Waits outlast any run, so a hidden job is always running or in line. */
function gpu(shift: Shift): void {
  const rotas = [
    [jobs.EMBARGO_E2E, jobs.VISION_E2E],
    [jobs.VISION_TRAINING, jobs.INFERENCE_E2E],
    [jobs.VISION_E2E, jobs.VISION_TRAINING, jobs.INFERENCE_E2E],
    [jobs.INFERENCE_E2E, jobs.VISION_E2E, jobs.VISION_TRAINING],
  ];
  rotas.forEach((rota, slot) => shift.saturate(rota, [52, 110], slot * 11 * MINUTE));
}

/** Too little traffic to fill `aws-quota`, and a postsubmit outside any queue that waits for itself. */
function api(shift: Shift): void {
  for (const time of shift.aboutEvery(10 * MINUTE)) {
    if (shift.dice.chance(0.3 + 0.6 * busyness(time))) shift.trigger(jobs.API_E2E, time);
  }
  for (const time of shift.every(HOUR)) {
    const pulls = Array.from({ length: 2 + shift.dice.below(2) }, () => shift.openPull('api'));
    for (const job of [jobs.API_E2E, ...jobs.quickChecks('api')]) shift.create(job, time, { pulls });
  }
  for (const time of shift.every(2 * HOUR)) shift.trigger(jobs.API_UPGRADE, time);
  shift.saturate([jobs.API_PUBLISH], [20, 45]);
}

/** Benchmarks run one at a time, and those that wait claim the slots that a smoke test could use. */
function perfRig(shift: Shift): void {
  shift.saturate([jobs.STORAGE_BENCHMARK], [100, 120]);
  for (const time of shift.every(40 * MINUTE)) {
    const pulls = [shift.openPull('storage')];
    const pushedAt = time + shift.dice.between(0, 8 * MINUTE);
    for (const job of [jobs.STORAGE_SMOKE, ...jobs.quickChecks('storage')]) {
      shift.create(job, pushedAt, { pulls });
    }
  }
}

function lab(shift: Shift): void {
  for (const time of shift.aboutEvery(40 * MINUTE)) shift.trigger(jobs.LAB_E2E, time);
}

/** It never starts, and its author keeps pushing in the hope that it will. */
function rehearsal(shift: Shift): void {
  const period = 2 * HOUR;
  const pull = { number: 4821, author: 'dev-17', title: 'Add arm64 e2e tests in a new arm-pool queue' };
  const name = `rehearse-${pull.number}-${jobs.PROPOSED_ARM_E2E.name}`;
  const context = 'ci/rehearse/acme/api/main/e2e-arm64';
  for (const time of shift.every(period)) {
    const pushedAt = time + 17 * MINUTE;
    const fields = { pulls: [pull], supersededAt: pushedAt + period };
    shift.create({ ...jobs.PROPOSED_ARM_E2E, name, context, repo: 'release' }, pushedAt, fields);
  }
}

/** Staggered so that one is created, starts or ends at least every 20 seconds. */
function canaries(shift: Shift): void {
  const endsAt = (startedAt: number): number => startedAt + 55 * SECOND;
  for (const time of shift.every(2 * MINUTE)) {
    jobs.CANARIES.forEach((job, place) => shift.create(job, time + place * 40 * SECOND, { endsAt }));
  }
}

/** The runs created from `from` until `to`, oldest first. Any two periods agree where they overlap. */
export function trafficBetween(from: number, to: number): Run[] {
  const runs: Run[] = [];
  for (let index = Math.floor((from - OVERHANG) / SHIFT); index * SHIFT < to + OVERHANG; index++) {
    const shift = new Shift(index);
    for (const plan of [gpu, api, perfRig, lab, rehearsal, canaries]) plan(shift);
    runs.push(...shift.runs.filter(({ createdAt }) => createdAt >= from && createdAt < to));
  }
  return runs.sort((a, b) => a.createdAt - b.createdAt);
}
