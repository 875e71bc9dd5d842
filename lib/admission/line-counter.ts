import type { Load } from './gates';

/** The running and waiting jobs of one line, kept so that any job's load takes log n time. */
export class LineCounter {
  running = 0;
  /** A Fenwick tree of waiting jobs by rank. */
  private readonly waiting = [0];
  private newest = -Infinity;

  /** Gives a job its rank in the line. Call oldest first; jobs of one second share a rank. */
  addRank(createdAt: number): number {
    if (createdAt > this.newest) this.waiting.push(0);
    this.newest = createdAt;
    return this.waiting.length - 1;
  }

  clear(): void {
    this.running = 0;
    this.waiting.fill(0);
  }

  addWaiting(rank: number, change: number): void {
    const { waiting } = this;
    for (let at = rank; at < waiting.length; at += at & -at) waiting[at] = (waiting[at] as number) + change;
  }

  loadAt(rank: number): Load {
    let older = 0;
    for (let at = rank - 1; at > 0; at -= at & -at) older += this.waiting[at] as number;
    return { running: this.running, older };
  }
}
