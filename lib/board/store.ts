import { ApiError } from '@/lib/api/api-error';
import { type TimeSpec, resolveTime } from '@/lib/api/parse-time';
import { MINUTE, SECOND } from '@/lib/domain/time';
import type { Board, Facts, Settings } from './board';
import { FactReader, type Feeds, configErrorOf, factsAt } from './facts';
import { Timeline } from './timeline';

/** A burst of events makes one board. */
const REBUILD_EVERY_MS = 150;
/** Time alone turns `ready` into `stalled`. */
const TICK_MS = 2 * SECOND;
const PAST_BOARDS = 4;
const PAST_BOARD_LIFE_MS = 30 * SECOND;

export interface StoreOptions extends Feeds {
  readonly settings: Settings;
  /** Holds the clock at this time. */
  readonly at?: TimeSpec;
  readonly clock?: () => number;
  /** Hears of a fault in Berth itself, in the background. */
  readonly onFault: (error: unknown) => void;
}

export interface Health {
  readonly ready: boolean;
  /** The board holds the check's first result. */
  readonly checked: boolean;
  readonly stale: boolean;
  readonly sourceError: string | null;
  /** For the operator's eyes only: it may name a hidden repository. */
  readonly configError: string | null;
}

/** Follows the feeds and keeps the one board that every reader shares. */
export class BoardStore {
  private readonly reader: FactReader;
  private readonly clock: () => number;
  private readonly listeners = new Set<() => void>();
  private readonly pastBoards = new Map<number, { timeline: Timeline; basis: Facts; builtAt: number }>();
  private present: { facts: Facts; timeline: Timeline } | null = null;
  private heldAt: number | null = null;
  private rebuiltAt = -Infinity;
  private rebuild: NodeJS.Timeout | undefined;
  private ticker: NodeJS.Timeout | undefined;

  constructor(private readonly options: StoreOptions) {
    this.clock = options.clock ?? Date.now;
    this.reader = new FactReader(options, options.settings, this.clock);
  }

  start(): void {
    const { source, config, check } = this.options;
    config.start(() => this.scheduleRebuild());
    source.start((event) => {
      this.reader.apply(event);
      if (this.ticker) this.scheduleRebuild();
    });
    check.start(() => this.scheduleRebuild());
    this.ticker = setInterval(() => this.refresh(), TICK_MS);
    this.refresh();
  }

  /** Stops following the feeds, so that the present board is the last. Its forecasts still come in. */
  freeze(): void {
    const { source, config, check } = this.options;
    for (const feed of [config, source, check]) feed.stop();
    clearInterval(this.ticker);
    clearTimeout(this.rebuild);
  }

  stop(): void {
    this.freeze();
    this.present?.timeline.stop();
    for (const { timeline } of this.pastBoards.values()) timeline.stop();
  }

  /** Calls `listener` after each change. Returns the way to stop. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  health(): Health {
    const { stale, error } = this.options.source.status();
    return {
      ready: this.present !== null,
      checked: Boolean(this.present?.facts.check.report ?? this.present?.facts.check.error),
      stale,
      sourceError: error,
      configError: configErrorOf(this.options)?.message ?? null,
    };
  }

  /** What a page's header needs, even before the first view. */
  identity(): {
    kind: Facts['source']['kind'];
    label: string;
    clockHeld: boolean;
    branding: Facts['config']['branding'] | null;
  } {
    const { source, config, at } = this.options;
    const clockHeld = at !== undefined || source.kind === 'file';
    return {
      kind: source.kind,
      label: source.label,
      clockHeld,
      branding: config.read().config?.branding ?? null,
    };
  }

  /** The board of the present, or of `at`. Throws an ApiError rather than give an empty one too early. */
  async board(at?: TimeSpec, forecasts: 'all' | 'so-far' = 'so-far'): Promise<Board> {
    if (!this.present) throw new ApiError('not-ready', this.whyNotReady());
    const { facts, timeline } = this.present;
    return (at ? this.timelineAt(facts, at) : timeline).board(forecasts);
  }

  private whyNotReady(): string {
    const { config, error } = this.options.config.read();
    // A path may name a hidden repository.
    return (
      this.options.source.status().error ??
      (config || error?.files.length ? null : error?.message) ??
      'Berth is loading its first view of the jobs.'
    );
  }

  private timelineAt(facts: Facts, at: TimeSpec): Timeline {
    const time = this.timeOf(at, facts);
    let past = this.pastBoards.get(time);
    if (!past || !sameJudgement(past.basis, facts) || this.clock() - past.builtAt >= PAST_BOARD_LIFE_MS) {
      past?.timeline.stop();
      // Its forecasts announce nothing, or more rewound pages than are kept would set each other off for ever.
      const timeline = new Timeline(factsAt(facts, time), () => {}, this.options.onFault);
      past = { timeline, basis: facts, builtAt: this.clock() };
    }
    // The most recently read goes last, and the least recently read is dropped.
    this.pastBoards.delete(time);
    this.pastBoards.set(time, past);
    for (const [oldest, { timeline }] of [...this.pastBoards].slice(0, -PAST_BOARDS)) {
      timeline.stop();
      this.pastBoards.delete(oldest);
    }
    return past.timeline;
  }

  private timeOf(at: TimeSpec, { source, now }: Facts): number {
    if (source.kind === 'file') return resolveTime(at, this.heldAt ?? now);
    // An age counts back from a clock that ticks slowly, or each refresh would ask for a new past.
    const time = resolveTime(at, this.heldAt ?? now - (now % PAST_BOARD_LIFE_MS));
    // A browser's clock may be a little ahead.
    if (time <= now + MINUTE) return Math.min(time, now);
    throw new ApiError(
      'bad-request',
      'The time given as ?at= is in the future. Berth can rewind, but only forecasts look ahead.',
    );
  }

  private scheduleRebuild(): void {
    this.rebuild ??= setTimeout(
      () => {
        this.rebuild = undefined;
        this.refresh();
        this.notify();
      },
      Math.max(0, this.rebuiltAt + REBUILD_EVERY_MS - performance.now()),
    );
  }

  private refresh(): void {
    const facts = this.reader.read();
    if (!facts) return;
    if (this.options.at) this.heldAt ??= resolveTime(this.options.at, facts.now);
    const shown = this.heldAt === null ? facts : factsAt(facts, this.heldAt);
    this.present?.timeline.advance(shown);
    this.present = {
      facts,
      timeline: this.present?.timeline ?? new Timeline(shown, () => this.notify(), this.options.onFault),
    };
    this.rebuiltAt = performance.now();
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Whether a rebuilt past would come out the same. New jobs do not change it; the config and the data's health do. */
const sameJudgement = (a: Facts, b: Facts): boolean =>
  a.config === b.config &&
  a.configError?.message === b.configError?.message &&
  a.check === b.check &&
  a.source.stale === b.source.stale;
