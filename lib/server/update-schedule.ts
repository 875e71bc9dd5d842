/** `soon` is for a change that touches the item. `later` is for one that may touch anything, and yields to those. */
export type Urgency = 'soon' | 'later';

export interface UpdateRules<Item> {
  /** `changed` is false if only time has passed. It must not reject. */
  update(item: Item, changed: boolean): Promise<void>;
  /** The least time from the start of one update of the item to that of the next. */
  gapAfter(item: Item, tookMs: number): number;
  /** How long an item goes without an update if nothing touches it. */
  refreshMs(): number;
}

interface State {
  wanted: Urgency | null;
  changed: boolean;
  /** True during an update and the gap after it. */
  busy: boolean;
  timer?: NodeJS.Timeout;
}

/** Most of these wait for a forecast, and do no work meanwhile. */
const MOST_AT_ONCE = 64;
/** One in so many updates goes to the less urgent ones, which a flood of changes would otherwise starve. */
const SHARE_OF_LATER = 5;

/** Decides which item is updated next. One update begins in each turn of the event loop, so requests get theirs. */
export class UpdateSchedule<Item> {
  private readonly states = new Map<Item, State>();
  private readonly due = { soon: new Set<Item>(), later: new Set<Item>() };
  private next: NodeJS.Immediate | undefined;
  private underWay = 0;
  private begun = 0;

  constructor(private readonly rules: UpdateRules<Item>) {}

  /** Has the item updated soon, and from then on whenever that is due. */
  add(item: Item): void {
    if (!this.states.has(item)) this.states.set(item, { wanted: null, changed: false, busy: false });
    this.want(item, 'soon');
  }

  remove(item: Item): void {
    clearTimeout(this.states.get(item)?.timer);
    for (const items of [this.states, this.due.soon, this.due.later]) items.delete(item);
  }

  touch(item: Item, urgency: Urgency): void {
    const state = this.states.get(item);
    if (state) state.changed = true;
    this.want(item, urgency);
  }

  private want(item: Item, urgency: Urgency): void {
    const state = this.states.get(item);
    if (!state) return;
    if (state.wanted !== 'soon') state.wanted = urgency;
    if (state.busy) return;
    if (state.wanted === 'soon') this.due.later.delete(item);
    this.due[state.wanted].add(item);
    this.goOn();
  }

  private goOn(): void {
    if (this.underWay < MOST_AT_ONCE && this.due.soon.size + this.due.later.size > 0)
      this.next ??= setImmediate(() => this.beginNext());
  }

  private beginNext(): void {
    this.next = undefined;
    const { soon, later } = this.due;
    const laterHasTurn = later.size > 0 && ++this.begun % SHARE_OF_LATER === 0;
    const items = soon.size > 0 && !laterHasTurn ? soon : later;
    const [item] = items;
    if (item === undefined) return;
    items.delete(item);
    void this.update(item, this.states.get(item) as State);
    this.goOn();
  }

  private async update(item: Item, state: State): Promise<void> {
    const { changed } = state;
    const began = performance.now();
    clearTimeout(state.timer);
    Object.assign(state, { wanted: null, changed: false, busy: true });
    this.underWay++;
    await this.rules.update(item, changed);
    this.underWay--;
    this.goOn();
    if (this.states.get(item) !== state) return;
    const rest = (): void => {
      state.busy = false;
      if (state.wanted) this.want(item, state.wanted);
      else state.timer = setTimeout(() => this.want(item, 'later'), this.rules.refreshMs());
    };
    const tookMs = performance.now() - began;
    const gapLeft = this.rules.gapAfter(item, tookMs) - tookMs;
    if (gapLeft > 0) state.timer = setTimeout(rest, gapLeft);
    else rest();
  }
}
