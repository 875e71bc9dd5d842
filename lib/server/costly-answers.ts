import PQueue from 'p-queue';
import { ApiError } from '@/lib/api/api-error';
import { type Question, keyOf } from './question';
import type { Reply } from './reply';

/** `list` goes through all the active jobs. `past` simulates or reads the history, and so may wait for a database. */
export type Cost = 'list' | 'past';

const COSTS: Readonly<Partial<Record<Question['route'], Cost>>> = {
  status: 'list',
  waiting: 'list',
  running: 'list',
  clusters: 'list',
  lookup: 'past',
  replay: 'past',
  whatIf: 'past',
  size: 'past',
  schedule: 'past',
  history: 'past',
  pause: 'past',
  limitReplay: 'past',
  limitWhatIf: 'past',
  limitSize: 'past',
  limitHistory: 'past',
  limitPause: 'past',
  chosenSize: 'past',
  report: 'past',
  reportCsv: 'past',
};

/** Null for a question that is quick to answer. */
export const costOf = ({ route, query }: Question): Cost | null =>
  query.at ? 'past' : (COSTS[route] ?? null);

/** Of each cost, this many answers are worked out at once, and this many more may wait. */
const AT_ONCE = 3;
export const MOST_WAITING = 32;

interface Waiting {
  readonly reply: Promise<Reply>;
  readonly cancel: AbortController;
  askers: number;
}

/** Queues the costly questions. Each cost has its own queue, so that a slow database holds up no live answer. */
export class CostlyAnswers {
  private readonly queues = {
    list: new PQueue({ concurrency: AT_ONCE }),
    past: new PQueue({ concurrency: AT_ONCE }),
  };
  /** The questions that have not begun. All who ask the same meanwhile share one answer, made after they asked. */
  private readonly waiting = { list: new Map<string, Waiting>(), past: new Map<string, Waiting>() };

  constructor(private readonly answer: (question: Question, signal: AbortSignal) => Promise<Reply>) {}

  get size(): number {
    const { list, past } = this.queues;
    return list.pending + past.pending + this.waiting.list.size + this.waiting.past.size;
  }

  get isBehind(): boolean {
    return this.size > AT_ONCE;
  }

  /** `signal` aborts when the asker has gone. The work is cancelled when the last one has. */
  async ask(question: Question, cost: Cost, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    const [key, waiting] = [keyOf(question), this.waiting[cost]];
    const shared = waiting.get(key) ?? this.enqueue(question, cost);
    const leave = (): void => {
      if (--shared.askers > 0) return;
      shared.cancel.abort();
      if (waiting.get(key) === shared) waiting.delete(key);
    };
    shared.askers++;
    signal?.addEventListener('abort', leave);
    return shared.reply.finally(() => signal?.removeEventListener('abort', leave));
  }

  private enqueue(question: Question, cost: Cost): Waiting {
    const [key, waiting] = [keyOf(question), this.waiting[cost]];
    if (waiting.size >= MOST_WAITING) {
      const message = `Berth already has ${MOST_WAITING} costly answers waiting to be worked out. Try again in a moment.`;
      throw new ApiError('busy', message);
    }
    const cancel = new AbortController();
    let begun = false;
    // The queue is not given the signal, as it would free the place of an answer that is still being worked out.
    const reply = this.queues[cost].add(() => {
      cancel.signal.throwIfAborted();
      begun = true;
      waiting.delete(key);
      return this.answer(question, cancel.signal);
    }) as Promise<Reply>;
    const entry = { reply, cancel, askers: 0 };
    if (!begun) waiting.set(key, entry);
    return entry;
  }
}
