import type { Job } from '@/lib/domain/job';
import { NO_LIMIT } from '@/lib/domain/limits';
import { jobGate, queueGate } from './gates';
import { Heap } from '@/lib/domain/heap';
import { LineCounter } from './line-counter';

/** A queue's capacity; null if the config lacks it. */
export type Capacities = (queue: string) => number | null;

interface SharedLine {
  readonly counter: LineCounter;
  /** Runs of one job can carry different limits, and each limit has a gate of its own. */
  readonly gates: Gate[];
}

interface Gate {
  readonly id: number;
  readonly line: SharedLine;
  readonly kind: 'queue' | 'job';
  readonly firstLimit: number | null;
  limit: number | null;
  /** The jobs last stopped here, oldest first. While the first one fails, so do the rest. */
  readonly stopped: Heap;
  /** Its key among the gates to check again; Infinity while it is not one of them. */
  due: number;
}

const ABSENT = 0;
const WAITING = 1;
const RUNNING = 2;

/**
 * The queue and job gates of `admit`, kept up to date as jobs come and go, in log n time for each change.
 * The global gate is left out: it keeps no order, so it cannot be played forward.
 * Jobs are named by their index in the list given, of which only the name, queue, limit and age are read.
 */
export class IncrementalAdmission {
  /** How many times a gate was asked since `clear`, so that a caller can bound its work. */
  checks = 0;
  private readonly gates: Gate[] = [];
  private readonly queueGates: Gate[] = [];
  /** Null where no run of the job has a limit. */
  private readonly jobGates: (Gate | null)[] = [];
  private readonly queueRanks: Int32Array;
  private readonly jobRanks: Int32Array;
  private readonly states: Uint8Array;
  /** The order in which jobs are tried: the rank of their second, plus their tie-break. */
  private readonly order: Float64Array;
  private readonly stoppedByJobGate: Uint8Array;
  /** The gates that may let a job through, by the order of their first job. */
  private readonly toRecheck = new Heap();

  constructor(jobsByAge: readonly Job[], capacityOf: Capacities) {
    const { length } = jobsByAge;
    this.queueRanks = new Int32Array(length);
    this.jobRanks = new Int32Array(length);
    this.states = new Uint8Array(length);
    this.order = new Float64Array(length);
    this.stoppedByJobGate = new Uint8Array(length);

    const queues = new Map<string | null, Gate>();
    const names = new Map<string, SharedLine>();
    for (const { name, maxConcurrency } of jobsByAge) {
      if (maxConcurrency > 0 && !names.has(name)) names.set(name, newLine());
    }
    const seconds = new LineCounter();
    jobsByAge.forEach(({ queue, name, maxConcurrency, createdAt }, index) => {
      this.order[index] = seconds.addRank(createdAt);
      let gate = queues.get(queue);
      if (!gate) {
        gate = this.gateOf(newLine(), 'queue', queue === null ? NO_LIMIT : capacityOf(queue));
        queues.set(queue, gate);
      }
      this.queueGates.push(gate);
      this.queueRanks[index] = gate.line.counter.addRank(createdAt);
      const runs = names.get(name);
      this.jobGates.push(runs ? this.gateOf(runs, 'job', maxConcurrency) : null);
      if (runs) this.jobRanks[index] = runs.counter.addRank(createdAt);
    });
  }

  /** Makes every job absent, as at first. */
  clear(): void {
    this.checks = 0;
    this.states.fill(ABSENT);
    this.toRecheck.size = 0;
    for (const gate of this.gates) {
      gate.line.counter.clear();
      gate.stopped.size = 0;
      gate.due = Infinity;
      gate.limit = gate.firstLimit;
    }
  }

  /** The job's queue gets another capacity. */
  resize(index: number, capacity: number | null): void {
    const gate = this.queueGates[index] as Gate;
    gate.limit = capacity;
    this.markForRecheck(gate);
  }

  /** The job counts against later ones, but `next` never returns it. */
  block(index: number): void {
    this.become(index, WAITING);
  }

  /** The job waits to start. Among jobs of one second, the lowest `tieBreak` (0 to below 1) is tried first. */
  wait(index: number, tieBreak: number): void {
    this.block(index);
    this.order[index] = Math.floor(this.order[index] as number) + tieBreak;
    const gate = this.queueGates[index] as Gate;
    this.stop(index, gate);
    this.markForRecheck(gate);
  }

  /** The job runs, whatever the gates say. */
  run(index: number): void {
    this.become(index, RUNNING);
  }

  /** The job ends, or is aborted while it waits. */
  leave(index: number): void {
    this.become(index, ABSENT);
    const own = this.jobGates[index];
    if (own) for (const gate of own.line.gates) this.markForRecheck(gate);
    this.markForRecheck(this.queueGates[index] as Gate);
  }

  /** Starts the oldest job that passes its gates and returns it, or null if there is none. */
  next(): number | null {
    const { toRecheck } = this;
    while (toRecheck.size > 0) {
      const turn = toRecheck.firstKey;
      const gate = this.gates[toRecheck.pop()] as Gate;
      if (turn !== gate.due) continue;
      gate.due = Infinity;
      const index = gate.stopped.first;
      const waits = this.states[index] === WAITING;
      if (waits && !this.passes(index, gate)) continue;
      gate.stopped.pop();
      this.markForRecheck(gate);
      if (!waits) continue;
      const other = gate.kind === 'queue' ? this.jobGates[index] : this.queueGates[index];
      if (!other || this.passes(index, other)) {
        this.run(index);
        return index;
      }
      this.stop(index, other);
    }
    return null;
  }

  /** A gate that fails for a waiting job, once `next` has returned null. */
  stoppedAt(index: number): 'queue' | 'job' {
    return this.stoppedByJobGate[index] ? 'job' : 'queue';
  }

  private gateOf(line: SharedLine, kind: Gate['kind'], limit: number | null): Gate {
    const known = line.gates.find((gate) => gate.limit === limit);
    if (known) return known;
    const gate = {
      id: this.gates.length,
      line,
      kind,
      limit,
      firstLimit: limit,
      stopped: new Heap(),
      due: Infinity,
    };
    line.gates.push(gate);
    this.gates.push(gate);
    return gate;
  }

  private rankAt(index: number, { kind }: Gate): number {
    return (kind === 'queue' ? this.queueRanks[index] : this.jobRanks[index]) as number;
  }

  private passes(index: number, gate: Gate): boolean {
    this.checks++;
    const load = gate.line.counter.loadAt(this.rankAt(index, gate));
    return (gate.kind === 'queue' ? queueGate(gate.limit, load) : jobGate(gate.limit ?? 0, load)) === null;
  }

  private stop(index: number, gate: Gate): void {
    gate.stopped.push(this.order[index] as number, index);
    this.stoppedByJobGate[index] = gate.kind === 'job' ? 1 : 0;
  }

  private markForRecheck(gate: Gate): void {
    const turn = gate.stopped.firstKey;
    if (turn >= gate.due) return;
    gate.due = turn;
    this.toRecheck.push(turn, gate.id);
  }

  private become(index: number, state: number): void {
    const before = this.states[index] as number;
    this.states[index] = state;
    const running = Number(state === RUNNING) - Number(before === RUNNING);
    const waiting = Number(state === WAITING) - Number(before === WAITING);
    this.count(index, this.queueGates[index] as Gate, running, waiting);
    const gate = this.jobGates[index];
    if (gate) this.count(index, gate, running, waiting);
  }

  private count(index: number, gate: Gate, running: number, waiting: number): void {
    gate.line.counter.running += running;
    if (waiting !== 0) gate.line.counter.addWaiting(this.rankAt(index, gate), waiting);
  }
}

const newLine = (): SharedLine => ({ counter: new LineCounter(), gates: [] });
