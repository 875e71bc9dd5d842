import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

/** An answer that takes less work than this is made as often as it is asked for. */
const CHEAP_MS = 20;
const LONGEST_REST_MS = 1000;

type Render<Reply> = () => Promise<Reply>;

interface Turn<Reply> {
  /** Resolves when the same question may be answered again. */
  readonly over: Promise<void>;
  next?: Promise<Reply>;
}

/**
 * Answers each question one turn at a time, and rests after a costly one. All who ask meanwhile share the next turn, so
 * a crowd costs no more than one viewer, and nobody gets an answer from before their request.
 */
export class ReplyTurns<Reply> {
  private readonly turns = new Map<string, Turn<Reply>>();

  /** `isCrowded` says whether to rest at all, which would only delay a few viewers. */
  constructor(private readonly isCrowded: () => boolean) {}

  take(question: string, render: Render<Reply>): Promise<Reply> {
    const turn = this.turns.get(question);
    if (!turn) return this.start(question, render);
    return (turn.next ??= turn.over.then(() => this.start(question, render)));
  }

  private start(question: string, render: Render<Reply>): Promise<Reply> {
    const before = performance.eventLoopUtilization();
    const reply = render();
    const rest = async (): Promise<void> => {
      const { active } = performance.eventLoopUtilization(before);
      if (active > CHEAP_MS && this.isCrowded()) await sleep(Math.min(LONGEST_REST_MS, active));
      if (!this.turns.get(question)?.next) this.turns.delete(question);
    };
    this.turns.set(question, { over: reply.then(rest, rest) });
    return reply;
  }
}
