import { messageOf } from '@/lib/domain/input-error';
import { type BackOff, retryDelayMs } from './back-off';
import { retryAfterOf } from './errors';

export interface PollState<Value> {
  /** The last good value. */
  readonly value: Value | null;
  /** When the request for it began. */
  readonly requestedAt: number | null;
  readonly error: string | null;
  /** True while a request outlasts a whole interval. */
  readonly overdue: boolean;
}

/** Loads one thing again and again, one request at a time, and keeps the last good value. */
export class Poller<Value> {
  state: PollState<Value> = { value: null, requestedAt: null, error: null, overdue: false };
  private readonly stopped = new AbortController();
  private onChange = (): void => {};
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;
  private idle = false;

  constructor(
    private readonly load: (previous: Value | null, signal: AbortSignal) => Promise<Value>,
    private readonly everyMs: number,
    private readonly backOff: BackOff,
  ) {}

  start(onChange: () => void): void {
    this.onChange = onChange;
    void this.poll();
  }

  stop(): void {
    this.stopped.abort();
    this.idle = false;
    clearTimeout(this.timer);
  }

  /** Polls ahead of time and returns true, unless a request is under way or the server is failing. */
  pollNow(): boolean {
    if (!this.idle || this.failures > 0) return false;
    void this.poll();
    return true;
  }

  private async poll(): Promise<void> {
    const requestedAt = Date.now();
    this.idle = false;
    this.after(this.everyMs, () => this.update({ overdue: true }));
    let outcome: Partial<PollState<Value>>;
    let pauseMs = this.everyMs;
    try {
      outcome = { value: await this.load(this.state.value, this.stopped.signal), requestedAt, error: null };
      this.failures = 0;
    } catch (error) {
      outcome = { error: messageOf(error) };
      pauseMs = retryDelayMs(this.backOff, ++this.failures, retryAfterOf((error as Error).cause));
    }
    if (this.stopped.signal.aborted) return;
    this.idle = true;
    this.after(pauseMs, () => void this.poll());
    this.update({ ...outcome, overdue: false });
  }

  private after(ms: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, ms);
  }

  private update(change: Partial<PollState<Value>>): void {
    this.state = { ...this.state, ...change };
    this.onChange();
  }
}
