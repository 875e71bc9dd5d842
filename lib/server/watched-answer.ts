import { deltaBetween } from '@/lib/api/answer-delta';
import type { AnswerEvent } from '@/lib/api/change-event';
import type { EventStream } from './event-stream';
import type { Question } from './question';
import type { Reply } from './reply';

/** One stream's watch of an answer. */
export interface Viewer {
  readonly stream: Pick<EventStream, 'send'>;
  readonly watch: number;
}

const decoder = new TextDecoder();

/** A question that some streams watch, and the last answer that they got. */
export class WatchedAnswer {
  /** Says of each whether it has had the last answer. */
  readonly viewers = new Map<Viewer, boolean>();
  /** As bytes, which lie outside the heap and cost the garbage collector nothing. */
  private last: Reply['body'] | null = null;

  constructor(readonly question: Question) {}

  get keptBytes(): number {
    return this.last?.length ?? 0;
  }

  /** Sends what has changed, or all of it to a new viewer. Unless `keep`, the next one is sent whole too. */
  publish({ status, body }: Reply, changed: boolean, keep: boolean): void {
    const text = decoder.decode(body);
    const whole = `,"body":${text}`;
    const hasOldViewer = [...this.viewers.values()].includes(true);
    const delta = this.last && hasOldViewer ? deltaField(decoder.decode(this.last), text) : whole;
    const shorter = delta.length < whole.length ? delta : whole;
    for (const [viewer, isCurrent] of this.viewers) {
      const head: AnswerEvent = { watch: viewer.watch, status, changed };
      viewer.stream.send('answer', `${JSON.stringify(head).slice(0, -1)}${isCurrent ? shorter : whole}}`);
      this.viewers.set(viewer, true);
    }
    this.last = keep ? body : null;
  }
}

const deltaField = (before: string, after: string): string =>
  before === after
    ? ''
    : `,"delta":${JSON.stringify(deltaBetween(JSON.parse(before), JSON.parse(after)) ?? null)}`;
