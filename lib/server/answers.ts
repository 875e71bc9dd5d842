import { ApiError } from '@/lib/api/api-error';
import { oncePer } from '@/lib/domain/collections';
import { SECOND } from '@/lib/domain/time';
import { type ForecastWait, USUAL_WAIT } from '@/lib/instance/forecast-cache';
import type { Instance } from '@/lib/instance/instance';
import type { UnsavedJobs } from '@/lib/instance/instance-history';
import type { Snapshot } from '@/lib/instance/snapshot';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { answer } from './answer';
import { CostlyAnswers, costOf } from './costly-answers';
import { type Question, keyOf } from './question';
import { type Reply, errorReply } from './reply';
import { ReplyTurns } from './reply-turns';

/** A script takes the status once, and no event follows a rewind, so these had better wait for their forecasts. */
function waitFor({ route, query }: Question, usual: ForecastWait): ForecastWait {
  const maxMs = Math.max(usual.maxMs, route === 'status' ? 20 * SECOND : query.at ? 5 * SECOND : 0);
  return { ...usual, maxMs };
}

/** However many browsers ask the same of one snapshot, it is worked out once. */
const repliesOf = oncePer<Snapshot, Map<string, Promise<Reply>>>(() => new Map());
const MOST_REPLIES_KEPT = 50;
/** With this many viewers, a costly answer could be asked for without a break. */
const CROWD = 20;

/** The thread that holds the instance's copy. */
export interface RemoteAnswers {
  /** False once it has failed. */
  readonly alive: boolean;
  answer(question: Question, unsaved: UnsavedJobs | undefined, signal: AbortSignal): Promise<Reply>;
}

export interface AnswerOptions {
  readonly onFault: (error: unknown) => void;
  /** Answers the costly questions. Without it, they are answered on this thread. */
  readonly remote?: RemoteAnswers;
  readonly viewers?: () => number;
  readonly forecastWait?: ForecastWait;
}

/** Answers the API's questions, each on the thread that suits its cost. */
export class Answers {
  private readonly turns = new ReplyTurns<Reply>(() => (this.options.viewers?.() ?? 0) >= CROWD);
  private readonly costly = new CostlyAnswers((question, signal) => this.answerCostly(question, signal));

  constructor(
    private readonly instance: Instance,
    private readonly options: AnswerOptions,
  ) {}

  /** How many costly answers are being worked out, or wait for that. */
  get backlog(): number {
    return this.costly.size;
  }

  /** Never rejects: a failure is a reply too. `signal` aborts when the asker has gone. */
  ask(question: Question, signal?: AbortSignal): Promise<Reply> {
    const cost = costOf(question);
    return this.orError(cost ? this.costly.ask(question, cost, signal) : this.answerInTurn(question), signal);
  }

  /** Like `ask`, with no queue and on this thread. */
  askHere(question: Question, wait?: Partial<ForecastWait>): Promise<Reply> {
    const reply = this.instance
      .snapshot(question.query.at)
      .then((snapshot) => this.answerFrom(snapshot, question, wait));
    return this.orError(reply, wait?.signal);
  }

  private orError(reply: Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
    return reply.catch((error: unknown) => {
      const cancelled = signal?.aborted && error instanceof Error && error.name === 'AbortError';
      return errorReply(
        cancelled ? new ApiError('busy', 'Nobody waits for this answer.') : error,
        this.options.onFault,
      );
    });
  }

  private answerFrom(snapshot: Snapshot, question: Question, wait?: Partial<ForecastWait>): Promise<Reply> {
    const usual = waitFor(question, this.options.forecastWait ?? USUAL_WAIT);
    // A thread that is behind with costly answers would only be waited for in vain.
    const hurried = this.costly.isBehind && !costOf(question) && { maxMs: usual.replacementMs };
    return answer(new VisibleProw(snapshot, { ...usual, ...wait, ...hurried }), question);
  }

  private async answerInTurn(question: Question): Promise<Reply> {
    const keyIn = (snapshot: Snapshot): string => `${snapshot.forecasts.version} ${keyOf(question)}`;
    const render = async (): Promise<Reply> => {
      const snapshot = await this.instance.snapshot();
      const [replies, key] = [repliesOf(snapshot), keyIn(snapshot)];
      const reply = replies.get(key) ?? this.answerFrom(snapshot, question);
      if (replies.size < MOST_REPLIES_KEPT) replies.set(key, reply);
      return reply;
    };
    const current = await this.instance.snapshot();
    return repliesOf(current).get(keyIn(current)) ?? this.turns.take(keyOf(question), render);
  }

  private async answerCostly(question: Question, signal: AbortSignal): Promise<Reply> {
    const { remote } = this.options;
    if (!remote?.alive) return this.askHere(question, { signal });
    // The copy's clock moves only with this one's.
    await this.instance.whenReady();
    const unsaved = costOf(question) === 'past' ? this.instance.unsavedJobs() : undefined;
    return remote.answer(question, unsaved, signal).catch((error: unknown) => {
      if (remote.alive) throw error;
      return this.askHere(question, { signal });
    });
  }
}
