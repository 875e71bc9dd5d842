/** A binary min-heap of job indexes. Keys and items lie in flat arrays, since forecasts push millions. */
export class Heap {
  private readonly keys: number[] = [];
  private readonly items: number[] = [];
  size = 0;

  /** Infinity when empty. */
  get firstKey(): number {
    return this.size > 0 ? (this.keys[0] as number) : Infinity;
  }

  get first(): number {
    return this.items[0] as number;
  }

  push(key: number, item: number): void {
    let at = this.size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if ((this.keys[parent] as number) <= key) break;
      this.move(parent, at);
      at = parent;
    }
    this.keys[at] = key;
    this.items[at] = item;
  }

  pop(): number {
    const { keys, first } = this;
    const last = --this.size;
    const key = keys[last] as number;
    let at = 0;
    for (let child = 1; child < last; child = 2 * at + 1) {
      if (child + 1 < last && (keys[child + 1] as number) < (keys[child] as number)) child++;
      if ((keys[child] as number) >= key) break;
      this.move(child, at);
      at = child;
    }
    this.move(last, at);
    return first;
  }

  private move(from: number, to: number): void {
    this.keys[to] = this.keys[from] as number;
    this.items[to] = this.items[from] as number;
  }
}
