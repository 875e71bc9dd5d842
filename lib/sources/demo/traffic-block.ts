import { DAY, HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import { type Definition, quickChecks } from './catalog';
import { SeededRandom } from './seeded-random';
import { type PullRequest, type Run, pullRequest } from './run';

export const BLOCK_LENGTH = 6 * HOUR;

const SEED = 0x6265;
const PULLS_PER_BLOCK = 60;

const wave = (time: number, period: number): number => (1 - Math.cos((2 * Math.PI * time) / period)) / 2;
const wholeSecond = (time: number): number => Math.floor(time / SECOND) * SECOND;

/** From 0 at 03:00 UTC to 1 at 15:00 UTC. */
export const dailyLoad = (time: number): number => wave(time - 3 * HOUR, DAY);

type Outcome = Pick<Run, 'passes' | 'endsAt'>;

/** Six hours of traffic, seeded by their start time, so that every process plans the same runs. */
export class TrafficBlock {
  readonly runs: Run[] = [];
  readonly random: SeededRandom;
  private readonly start: number;
  private readonly pullsOpened = new Map<string, number>();

  constructor(readonly index: number) {
    this.random = new SeededRandom(SEED + index);
    this.start = index * BLOCK_LENGTH;
  }

  /** Evenly spaced times. `period` must divide the block. */
  every(period: number): number[] {
    return Array.from({ length: BLOCK_LENGTH / period }, (_, step) => this.start + step * period);
  }

  /** One time at random in each period. */
  aboutEvery(period: number): number[] {
    return this.every(period).map((time) => time + this.random.between(0, period));
  }

  openPull(repo: string): PullRequest {
    const opened = this.pullsOpened.get(repo) ?? 0;
    this.pullsOpened.set(repo, opened + 1);
    return pullRequest(repo, 1000 + ((this.index * PULLS_PER_BLOCK + opened) % 9000));
  }

  create(definition: Definition, time: number, fields: Partial<Run> = {}): void {
    const { passes, duration } = this.drawOutcome(definition);
    this.runs.push({
      id: this.random.uuid(),
      uid: this.random.uuid(),
      definition,
      pulls: [],
      createdAt: wholeSecond(time),
      passes,
      endsAt: (startedAt) => startedAt + wholeSecond(duration),
      supersededAt: Infinity,
      ...fields,
    });
  }

  /** Creates a run. A presubmit comes with its pull request's other jobs, and at times an earlier push. */
  trigger(definition: Definition, time: number, outcome?: Outcome): void {
    if (definition.type !== 'presubmit') return this.create(definition, time, outcome);
    const pulls = [this.openPull(definition.repo)];
    const checks = quickChecks(definition.repo);
    if (this.random.chance(0.15)) {
      const earlier = time - this.random.between(2, 20) * MINUTE;
      const supersededAt = wholeSecond(time);
      for (const job of [definition, ...checks]) this.create(job, earlier, { pulls, supersededAt });
    }
    this.create(definition, time, { pulls, ...outcome });
    for (const check of checks) this.create(check, time, { pulls });
  }

  /**
   * Keeps one slot busy with the given jobs in turn, each triggered between `least` and `most` minutes before its
   * turn. In a line that never empties, fixed durations would make every start depend on when the simulation
   * began. So these runs end at fixed times, and every process comes to the same history.
   */
  keepSlotBusy(
    definitions: readonly Definition[],
    [least, most]: readonly [number, number],
    offset = 0,
  ): void {
    const turns = [];
    let total = 0;
    while (total < BLOCK_LENGTH) {
      const definition = definitions[turns.length % definitions.length] as Definition;
      const { passes, duration } = this.drawOutcome(definition);
      turns.push({ definition, passes, from: total, to: (total += duration) });
    }
    const timeAt = (elapsed: number): number =>
      wholeSecond(this.start + offset + (elapsed / total) * BLOCK_LENGTH);
    for (const { definition, passes, from, to } of turns) {
      const turn = timeAt(from);
      // Waits grow slower than time passes, which keeps the line in order. The short wave makes bursts.
      const pressure = 0.6 * dailyLoad(turn) + 0.4 * wave(turn, 110 * MINUTE);
      const wait = (least + pressure * (most - least)) * MINUTE;
      this.trigger(definition, turn - wait, { passes, endsAt: () => timeAt(to) });
    }
  }

  private drawOutcome({ minutes, failureRate }: Definition): { passes: boolean; duration: number } {
    const passes = !this.random.chance(failureRate);
    const failsEarly = !passes && this.random.chance(0.5);
    const share = failsEarly ? this.random.between(0.1, 0.3) : this.random.between(0.8, 1.2);
    return { passes, duration: share * minutes * MINUTE };
  }
}
