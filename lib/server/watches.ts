import { ApiError } from '@/lib/api/api-error';
import { HEARTBEAT_MS, LONGEST_REFRESH_MS, MOST_WATCHED } from '@/lib/api/change-event';
import type { EndpointName } from '@/lib/api/endpoints';
import type { Instance } from '@/lib/instance/instance';
import type { InstanceChange } from '@/lib/instance/instance-change';
import { topicsOf } from '@/lib/views/topics';
import { type Topic, topicsTouchedBy } from '@/lib/visibility/topics';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import type { Answers } from './answers';
import { costOf } from './costly-answers';
import { type Question, keyOf, questionAt } from './question';
import { UpdateSchedule } from './update-schedule';
import { type Viewer, WatchedAnswer } from './watched-answer';

/** A forecast that comes this soon goes out with the change that called for it, which saves a second update. */
const REPLACEMENT_WAIT_MS = { usual: 100, crowded: 500 };
const CROWD = 100;
/** Under a crowd, the text of a page is updated before its picture. */
const PICTURES: ReadonlySet<Question['route']> = new Set(['lanes', 'limitLanes', 'jobLanes']);
/** Any change touches an answer about the whole Prow, so those take turns, and each turn is this long. */
const TURN_MS = 30;
/** A long list is made on the simulation thread, and leaves that twice as long for other work. */
const LIST_TURN_FACTOR = 3;
/** Writing to a viewer takes a little time too. */
const GAP_PER_VIEWER_MS = 0.4;
/** Time alone changes an answer. That is sent with each heartbeat, or less often past a thousand answers. */
const REFRESH_PER_ANSWER_MS = HEARTBEAT_MS / 1000;
/** Past this much of last answers, further ones are not kept, and so are sent whole. */
const MOST_KEPT_BYTES = 256 * 2 ** 20;

/** Parses a stream's `watch` parameters. */
export async function watchedQuestions(targets: readonly string[]): Promise<Question[]> {
  if (targets.length > MOST_WATCHED)
    throw new ApiError('bad-request', `watch may be given at most ${MOST_WATCHED} times.`);
  const questions = await Promise.all(targets.map(questionAt));
  if (questions.every((question) => costOf(question) !== 'past' && question.route !== 'status'))
    return questions;
  const message = 'watch cannot follow the status, a search, a simulation or the past. Fetch those instead.';
  throw new ApiError('bad-request', message);
}

/** Keeps the answers that streams watch up to date. A change wakes only those that it touches. */
export class Watches {
  private readonly byQuestion = new Map<string, WatchedAnswer>();
  private readonly byTopic = new Map<Topic, Set<WatchedAnswer>>();
  private readonly topics = new Map<WatchedAnswer, readonly Topic[]>();
  /** Those about the whole Prow. */
  private readonly whole = new Set<WatchedAnswer>();
  private keptBytes = 0;
  private readonly schedule: UpdateSchedule<WatchedAnswer>;

  constructor(
    private readonly instance: Instance,
    private readonly answers: Answers,
    onFault: (error: unknown) => void,
  ) {
    this.schedule = new UpdateSchedule({
      update: (watched, changed) => this.update(watched, changed).catch(onFault),
      gapAfter: (watched, tookMs) => this.gapAfter(watched, tookMs),
      refreshMs: () =>
        Math.min(LONGEST_REFRESH_MS, Math.max(HEARTBEAT_MS, this.size * REFRESH_PER_ANSWER_MS)),
    });
  }

  get size(): number {
    return this.byQuestion.size;
  }

  /** Sends the stream each answer, and then each change to it. Gives the way to stop. */
  watch(questions: readonly Question[], stream: Viewer['stream']): () => void {
    const stops = questions.map((question, watch) => {
      const viewer = { stream, watch };
      const watched = this.byQuestion.get(keyOf(question)) ?? new WatchedAnswer(question);
      this.byQuestion.set(keyOf(question), watched);
      watched.viewers.set(viewer, false);
      this.schedule.add(watched);
      return () => this.leave(watched, viewer);
    });
    return () => stops.forEach((stop) => stop());
  }

  changed(change: InstanceChange): void {
    const snapshot = this.instance.latest;
    if (this.size === 0) return;
    const topics = snapshot ? topicsTouchedBy(change, snapshot) : new Set<Topic>();
    const touched = [...topics].flatMap((topic) => [...(this.byTopic.get(topic) ?? [])]);
    for (const watched of [...touched, ...(topics.size > 0 ? this.whole : [])])
      this.schedule.touch(
        watched,
        change.jobs.length === 0 || PICTURES.has(watched.question.route) ? 'later' : 'soon',
      );
    if (change.general) for (const watched of this.byQuestion.values()) this.schedule.touch(watched, 'later');
  }

  private leave(watched: WatchedAnswer, viewer: Viewer): void {
    watched.viewers.delete(viewer);
    if (watched.viewers.size > 0) return;
    this.byQuestion.delete(keyOf(watched.question));
    this.schedule.remove(watched);
    this.setTopics(watched, []);
    this.keptBytes -= watched.keptBytes;
  }

  private async update(watched: WatchedAnswer, changed: boolean): Promise<void> {
    const { question } = watched;
    // The topics are set before the answer is made, so that no change can fall between the two.
    const { latest } = this.instance;
    this.setTopics(
      watched,
      latest && topicsOf(new VisibleProw(latest), question.route as EndpointName, question.names),
    );
    const reply = await (costOf(question)
      ? this.answers.ask(question)
      : this.answers.askHere(question, {
          replacementMs: REPLACEMENT_WAIT_MS[this.size < CROWD ? 'usual' : 'crowded'],
        }));
    if (watched.viewers.size === 0) return;
    this.keptBytes -= watched.keptBytes;
    watched.publish(reply, changed, this.keptBytes + reply.body.length <= MOST_KEPT_BYTES);
    this.keptBytes += watched.keptBytes;
  }

  private gapAfter(watched: WatchedAnswer, tookMs: number): number {
    const cost = costOf(watched.question);
    const rivals = this.whole.has(watched)
      ? [...this.whole].filter(({ question }) => costOf(question) === cost)
      : [];
    const turns = rivals.length * (cost ? LIST_TURN_FACTOR * tookMs : TURN_MS);
    return Math.min(LONGEST_REFRESH_MS, Math.max(turns, watched.viewers.size * GAP_PER_VIEWER_MS));
  }

  private setTopics(watched: WatchedAnswer, topics: readonly Topic[] | null): void {
    for (const topic of this.topics.get(watched) ?? []) {
      const others = this.byTopic.get(topic);
      if (others?.delete(watched) && others.size === 0) this.byTopic.delete(topic);
    }
    for (const topic of topics ?? [])
      this.byTopic.set(topic, (this.byTopic.get(topic) ?? new Set()).add(watched));
    if (topics?.length) this.topics.set(watched, topics);
    else this.topics.delete(watched);
    if (topics) this.whole.delete(watched);
    else this.whole.add(watched);
  }
}
